package dev.spar.rel.algebra;

import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** {@code joinx} or {@code join@m}: a join of inputs that ascend by their keys. */
public final class MergeJoinRel extends ScriptRel {
  public MergeJoinRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new MergeJoinRel(other);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return getInputs().stream().mapToDouble(metadata::getRowCount).max().orElseThrow();
  }
}
