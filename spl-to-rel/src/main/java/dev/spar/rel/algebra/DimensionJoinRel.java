package dev.spar.rel.algebra;

import dev.spar.core.join.Keep;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.plan.Plan;
import dev.spar.rel.liveness.ExprAnalysis;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/**
 * A node that looks each member of its first input up in the other inputs, where it has one match
 * or none. The expressions on those are the keys that they are matched on.
 */
public abstract class DimensionJoinRel extends ScriptRel {
  protected DimensionJoinRel(Parts parts) {
    super(parts);
  }

  protected final LookupJoin join() {
    return (LookupJoin) ((Plan.Combine) written()).combination();
  }

  /** A dimension may lose members only if those that matched them are then dropped. */
  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return ExprAnalysis.areMovable(written().expressions())
        && (input == 0
            || (join().keep() == Keep.MATCHED
                && !join().keysOf(input).isEmpty()
                && ExprAnalysis.areMovable(join().keysOf(input))));
  }

  @Override
  public final double estimateRowCount(RelMetadataQuery metadata) {
    double rows = rowsOf(0, metadata);
    for (int input = 1; input < getInputs().size() && join().keep() == Keep.MATCHED; input++) {
      Double keys = population(input, expressions(input), metadata);
      rows *= keys == null ? 1 : Math.min(1, rowsOf(input, metadata) / Math.max(1, keys));
    }
    return rows;
  }
}
