package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first member for which a condition is true. Nothing after it counts, not even a failure. */
public record FirstMatch(MemberExpr condition) implements BatchStep {
  @Override
  public @Nullable Seq apply(Batch batch, Execution run) {
    Conditions.refuseFieldAssignment(condition, batch);
    int[] first = condition.matches(batch, 1);
    return first.length == 0 ? null : batch.members().gather(first);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    run.readSparingly();
    return new Take(1)
        .open(Loops.map(input, run, traits(), batch -> Batch.ofNullable(apply(batch, run))), run);
  }

  @Override
  public boolean givesOneValue() {
    return true;
  }

  @Override
  public boolean stopsEarly() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(condition);
  }

  @Override
  public String toString() {
    return "select@1(" + condition + ")";
  }
}
