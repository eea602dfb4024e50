package dev.spar.rel.algebra;

import dev.spar.core.loop.Loops;
import dev.spar.core.step.FirstMatch;
import dev.spar.rel.liveness.ExprAnalysis;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * {@code select}, {@code select@1}, or a {@link Prefilter}. Its expressions are the terms that must
 * all hold.
 */
public final class FilterRel extends ScriptRel {
  private final boolean seesEmptiness;
  private final boolean settled;

  /**
   * @param seesEmptiness whether its reader can tell an empty result from null
   * @param settled whether its terms have been moved as far down as they go. It then has only those
   *     that stayed, so that estimates count none twice
   */
  public FilterRel(Parts parts, boolean seesEmptiness, boolean settled) {
    super(parts);
    this.seesEmptiness = seesEmptiness;
    this.settled = settled;
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new FilterRel(other, seesEmptiness, settled);
  }

  public FilterRel settledOn(RelNode input, List<RexNode> terms) {
    return new FilterRel(
        new Parts(getCluster(), written(), List.of(input), List.of(terms), getRowType()),
        seesEmptiness,
        true);
  }

  public boolean seesEmptiness() {
    return seesEmptiness;
  }

  public boolean isSettled() {
    return settled;
  }

  @Override
  public boolean keepsMembers() {
    return true;
  }

  @Override
  public boolean letsFilterPass(int input, boolean seesEmptiness) {
    return !(step() instanceof FirstMatch) && ExprAnalysis.areMovable(written().expressions());
  }

  @Override
  public List<Integer> ascending() {
    return Loops.arePure(written().expressions()) && fields().equals(input().fields())
        ? input().ascending()
        : List.of();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    double rows = rowsOf(0, metadata);
    RexNode all = RexUtil.composeConjunction(getCluster().getRexBuilder(), expressions(0));
    return step() instanceof FirstMatch
        ? 1
        : rows * Objects.requireNonNullElse(metadata.getSelectivity(getInput(0), all), 1.0);
  }
}
