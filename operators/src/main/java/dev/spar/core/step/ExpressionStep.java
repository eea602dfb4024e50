package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;

/**
 * A step that is made of one expression, and so can run in parallel with {@link MemberVariables}.
 */
public interface ExpressionStep extends BatchStep {
  /** The same step with a copy of its expression. */
  BatchStep with(MemberExpr copy);

  @Override
  default Operator open(Operator input, Execution run) {
    Operator parallel = MemberVariables.open(this, work(run), input, run);
    return parallel != null ? parallel : BatchStep.super.open(input, run);
  }

  @Override
  default @Nullable Seq applyWhole(Seq members, Execution run) {
    return isPure()
        ? apply(Batch.whole(members), run)
        : MemberVariables.apply(this, work(run), members, run);
  }

  private MemberVariables.Work work(Execution run) {
    return (batch, bound) -> with(bound.apply(expressions().get(0))).apply(batch, run);
  }
}
