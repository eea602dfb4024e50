package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Buckets;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code A.group(x)} and {@code cs.group(x)}: the members themselves, in groups.
 *
 * @param positions whether it gives positions in place of members; not if it streams
 * @param streams whether runs are given as they pass, which a cursor needs; else they are ranges of
 *     one sequence, which is faster in memory
 */
public record Group(Grouping by, Yield yields, boolean positions, boolean streams)
    implements Segmented {
  public enum Yield {
    GROUPS,
    /** The first member of each group. */
    FIRSTS,
    /** The groups end to end. */
    MEMBERS;

    Seq of(Buckets buckets, Column values) {
      return new Seq(
          switch (this) {
            case GROUPS -> buckets.lists(values);
            case FIRSTS -> values.gather(buckets.firstRows());
            case MEMBERS -> buckets.arrange(values);
          });
    }

    public Seq of(Buckets buckets, Seq members, boolean positions) {
      return of(buckets, (positions ? Seq.counting(1, members.size(), 1) : members).column());
    }
  }

  @Override
  public Operator open(Operator input, Execution run) {
    return streams
        ? Passes.spread(Subsets.of(input, by, true, false, run), this::result, run)
        : Passes.onWhole(input, this, run);
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    return result(Subsets.of(members, by, false, run));
  }

  private Seq result(Subsets subsets) {
    return yields.of(subsets.buckets(), subsets.members(), positions);
  }

  @Override
  public List<MemberExpr> expressions() {
    return by.keys();
  }

  @Override
  public String toString() {
    return by.describe("group", List.of())
        + (yields == Yield.FIRSTS ? ", firsts" : yields == Yield.MEMBERS ? ", end to end" : "")
        + (positions ? ", positions" : "");
  }

  @Override
  public @Nullable Column applyToEach(Segments groups) {
    GroupsWithin found = positions ? null : GroupsWithin.of(by, groups);
    return found == null ? null : found.yielding(yields, groups);
  }
}
