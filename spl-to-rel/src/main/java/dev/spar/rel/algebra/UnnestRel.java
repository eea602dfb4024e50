package dev.spar.rel.algebra;

import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** {@code conj} or {@code news}: the items that each member stands for. */
public final class UnnestRel extends ScriptRel {
  public UnnestRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new UnnestRel(other);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    // The groups of an input hold just the members of that input.
    return input() instanceof GroupingRel groups
        ? metadata.getRowCount(groups.getInput(0))
        : rowsOf(0, metadata);
  }
}
