package dev.spar.core.group;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code A.len()}. */
public record Length() implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(input, () -> Operators.scan(count(input, run), 1));
  }

  private static @Nullable Seq count(Operator input, Execution run) {
    long total = -1;
    try (Pull<Batch> batches = run.read(input)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        total = Math.max(0, total) + batch.size();
      }
    }
    return total < 0 ? null : Seq.of(Values.narrow(total));
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    return Seq.counting(members.size(), 1, 1);
  }

  @Override
  public boolean givesOneValue() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "len()";
  }
}
