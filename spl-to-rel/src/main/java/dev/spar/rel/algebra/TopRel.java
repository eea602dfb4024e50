package dev.spar.rel.algebra;

import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** The first few members in some order, of all the input or of each group. */
public final class TopRel extends ScriptRel {
  public TopRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new TopRel(other);
  }

  @Override
  public boolean keepsMembers() {
    return !(step() instanceof Top top) || top.gives() == Top.Gives.MEMBERS;
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    double rows = rowsOf(0, metadata);
    return Math.min(
        rows,
        step() instanceof TopN first
            ? first.count()
            : step() instanceof Top top ? Math.abs((double) top.count()) : rows);
  }
}
