package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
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
    Operator parallel = MemberVariables.open(this, input, run);
    return parallel != null ? parallel : BatchStep.super.open(input, run);
  }

  @Override
  default @Nullable Seq applyWhole(Seq members, Execution run) {
    Operator parallel =
        isPure()
                || members.size()
                    == Operators.endOfBatch(members, 0, members.size(), run.batchRows())
            ? null
            : MemberVariables.open(this, Operators.scan(members, run.batchRows()), run);
    return parallel != null ? run.collect(parallel) : apply(Batch.whole(members), run);
  }
}
