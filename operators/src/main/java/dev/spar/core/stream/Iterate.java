package dev.spar.core.stream;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code cs.iterate}: folds a stream into one value, which its expressions see as {@code ~~}. */
public record Iterate(MemberExpr next, @Nullable Object initial, @Nullable MemberExpr stop)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(input, () -> Operators.of(Batch.of(Seq.of(fold(input, run)))));
  }

  private @Nullable Object fold(Operator input, Execution run) {
    Object running = initial;
    try (Pull<Batch> batches = Loops.each(input, run, traits(), batch -> batch)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        Context loop = next.enter(batch);
        for (int i = batch.from(); i < batch.to(); i++) {
          loop.setRunning(running);
          if (stop != null && stop.holdsAt(loop, i)) {
            return running;
          }
          running = next.valueAt(loop, i);
        }
      }
    }
    return running;
  }

  @Override
  public boolean givesOneValue() {
    return true;
  }

  @Override
  public Traits traits() {
    return Step.super.traits().and(Traits.of(Traits.Flag.STATE));
  }

  @Override
  public List<MemberExpr> expressions() {
    return stop == null ? List.of(next) : List.of(next, stop);
  }

  @Override
  public String toString() {
    return "iterate(" + next + ")";
  }
}
