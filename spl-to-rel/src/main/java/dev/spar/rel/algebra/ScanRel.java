package dev.spar.rel.algebra;

import dev.spar.core.plan.Plan;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.jspecify.annotations.Nullable;

/** The rows of a source, or of a plan that is already settled, such as that of a SQL query. */
public final class ScanRel extends ScriptRel {
  private final Function<String, FieldStatistics> statistics;

  public ScanRel(Parts parts, Function<String, FieldStatistics> statistics) {
    super(parts);
    this.statistics = statistics;
  }

  @Override
  protected ScriptRel with(Parts other) {
    return new ScanRel(other, statistics);
  }

  /** Null if it stands for a plan. */
  public @Nullable Source source() {
    return written() instanceof Plan.Scan scan ? scan.source() : null;
  }

  /** This may read a sample. */
  public FieldStatistics statistics(int column) {
    return statistics.apply(getRowType().getFieldNames().get(column));
  }

  @Override
  public Plan toPlan() {
    return written();
  }

  @Override
  public List<Integer> ascending() {
    Source source = source();
    return source == null
        ? List.of()
        : source.order().stream().map(fields()::indexOf).takeWhile(column -> column >= 0).toList();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    if (source() instanceof SequenceSource held) {
      return held.members().size();
    }
    return written().estimate() >= 0 ? written().estimate() : (double) written().sourceRows();
  }
}
