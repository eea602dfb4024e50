package dev.spar.rel.algebra;

import dev.spar.core.step.Take;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** {@code to(n)}: the first members, or the last. */
public final class LimitRel extends ScriptRel {
  public LimitRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new LimitRel(other);
  }

  @Override
  public boolean keepsMembers() {
    return true;
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    double rows = rowsOf(0, metadata);
    return step() instanceof Take take ? Math.min(rows, Math.abs((double) take.count())) : rows;
  }
}
