package dev.spar.rel.algebra;

import dev.spar.core.group.Align;
import java.util.Objects;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** {@code align}: the members in the order of the values that they match. */
public final class AlignRel extends ScriptRel {
  public AlignRel(Parts parts) {
    super(parts);
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new AlignRel(other);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    Align align = (Align) Objects.requireNonNull(step());
    return align.targets() == null ? align.count() : align.targets().size();
  }
}
