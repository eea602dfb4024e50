package dev.spar.core.stream;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a stream's members to channels or files as they pass. */
public record Tap(Routing routing, @Nullable MemberExpr choice, List<? extends Outlet> outlets)
    implements Step {
  public enum Routing {
    /** Every member goes to every outlet, and on. */
    ALL,
    /** A member goes on if the choice is true, and otherwise to the one outlet. */
    REJECTED,
    /** Every member goes on, and to the outlet whose number is the choice. */
    NUMBERED
  }

  public static Tap all(List<? extends Outlet> outlets) {
    return new Tap(Routing.ALL, null, outlets);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    List<Channel> channels = outlets.stream().map(Outlet::open).toList();
    List<Channel> writers = channels.stream().filter(each -> !outlets.contains(each)).toList();
    // Not as an effect, which would stop the read-ahead: a channel that has effects does that.
    Traits inOrder = Loops.traitsOf(expressions()).and(Traits.of(Traits.Flag.STATE));
    Pull<Batch> passed = Loops.each(input, run, inOrder, batch -> route(batch, channels, run));
    return writers.isEmpty()
        ? Operators.of(passed::next, passed::close)
        : new WritingPass(passed, writers, run.job());
  }

  private Batch route(Batch batch, List<Channel> channels, Execution run) {
    Seq members = Seq.table(batch.members().home(), batch.column());
    if (choice == null) {
      channels.forEach(channel -> channel.push(members, run));
      return Batch.of(members);
    }
    Column choices = choice.values(batch);
    Ints passing = new Ints();
    Ints[] sent = new Ints[channels.size()];
    Arrays.setAll(sent, outlet -> new Ints());
    for (int i = 0; i < members.size(); i++) {
      if (routing == Routing.NUMBERED) {
        sent[outletOf(choices.get(i))].add(i);
      } else {
        (Values.isTrue(choices.get(i)) ? passing : sent[0]).add(i);
      }
    }
    for (int outlet = 0; outlet < sent.length; outlet++) {
      if (sent[outlet].size() > 0) {
        channels.get(outlet).push(members.gather(sent[outlet].toArray()), run);
      }
    }
    return Batch.of(routing == Routing.NUMBERED ? members : members.gather(passing.toArray()));
  }

  private int outletOf(@Nullable Object choiceOfMember) {
    if (!(choiceOfMember instanceof Number number)) {
      throw SplException.typeMismatch(
          "groupn needs a number for each member, not " + Values.describe(choiceOfMember));
    }
    if (number.longValue() < 1 || number.longValue() > outlets.size()) {
      throw SplException.outOfRange(number.longValue(), outlets.size());
    }
    return number.intValue() - 1;
  }

  @Override
  public List<MemberExpr> expressions() {
    return choice == null ? List.of() : List.of(choice);
  }

  /** A channel may read any field, and do anything. */
  @Override
  public Traits traits() {
    return Step.super.traits().and(Traits.opaque());
  }

  @Override
  public boolean isPure() {
    return false;
  }

  @Override
  public String toString() {
    return switch (routing) {
      case ALL -> "push";
      case REJECTED -> "select(" + choice + "; rejects)";
      case NUMBERED -> "groupn(" + choice + ")";
    };
  }
}
