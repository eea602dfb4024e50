package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.FieldWrites;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** Evaluates an expression for its effect on each member, and passes the member on. */
public record Run(MemberExpr action) implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    perform(batch);
    return Seq.table(batch.members().home(), batch.column());
  }

  public void perform(Batch batch) {
    if (FieldWrites.tryApply(action, batch)) {
      return;
    }
    Context loop = action.enter(batch);
    if (action.compiledValues(loop, batch.from(), batch.to(), null) != null) {
      return;
    }
    for (int i = batch.from(); i < batch.to(); i++) {
      action.expr().evalRope(loop.moveTo(i));
      loop.job().checkCancelled();
    }
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(action);
  }

  @Override
  public String toString() {
    return "run(" + action + ")";
  }
}
