package dev.spar.rel.algebra;

import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** The members of all its inputs, one input after another or merged. */
public final class UnionRel extends ScriptRel {
  public UnionRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new UnionRel(other);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return getInputs().stream().mapToDouble(metadata::getRowCount).sum();
  }
}
