package dev.spar.rel.schema;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.key.KeyTable;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statistics of a source's fields: those that it stores, or else those of a sample. */
public final class SourceStatistics {

  private final Plan plan;
  private final Context context;
  private final Map<String, FieldStatistics> stored;
  private @Nullable Column sample;

  public SourceStatistics(Plan plan, Context context) {
    this.plan = plan;
    this.context = context;
    stored = storedIn(plan);
  }

  static Map<String, FieldStatistics> storedIn(Plan plan) {
    try {
      return plan instanceof Plan.Scan scan ? scan.source().statistics() : Map.of();
    } catch (SplException raisedByTheScan) {
      return Map.of();
    }
  }

  /** The type of all of a field's values, or {@link Type#OTHER}. It reads no rows. */
  public Type certainType(String field) {
    Store store =
        plan instanceof Plan.Scan scan && scan.source() instanceof SequenceSource held
            ? held.members().column().store()
            : null;
    int column = store == null ? -1 : store.shape().indexOf(field);
    return store != null && column >= 0
        ? store.column(column).type()
        : stored.getOrDefault(field, FieldStatistics.UNKNOWN).type();
  }

  public FieldStatistics of(String field) {
    if (stored.containsKey(field)) {
      return stored.get(field);
    }
    Store store = sample().store();
    return store == null || store.shape().indexOf(field) < 0
        ? FieldStatistics.UNKNOWN
        : ofSample(Columns.field(sample(), store.shape().indexOf(field)), plan.sourceRows());
  }

  private Column sample() {
    if (sample == null) {
      sample = Column.empty();
      Execution run = new Execution(context.job());
      run.allowGuesses();
      run.readInTurn();
      if (plan instanceof Plan.Scan scan && scan.source() instanceof SequenceSource held) {
        sample = thinned(held.members().snapshot().column());
      } else if (plan instanceof Plan.Scan scan
          && plan.isPure()
          && scan.source().isRepeatable()
          && scan.source().maySample()) {
        try (Pull<Batch> batches = run.read(scan.source().scan(run))) {
          Batch first = batches.next();
          sample = first == null ? sample : thinned(first.column());
        } catch (SplException raisedByTheScan) {
          return sample;
        }
      }
    }
    return sample;
  }

  /** A few of the members, evenly spread. */
  static Column thinned(Column members) {
    int[] rows = new int[Math.min(Thresholds.STATISTICS_SAMPLE_ROWS, members.size())];
    Arrays.setAll(rows, i -> (int) ((long) i * members.size() / rows.length));
    return members.gather(rows);
  }

  /**
   * Estimates the distinct values by the share of those that the sample has just once, as Haas and
   * Stokes do.
   *
   * @param rows of the whole table
   */
  static FieldStatistics ofSample(Column sample, long rows) {
    Type type = sample.type();
    if (sample.size() == 0 || type == Type.NULL || !type.isScalar()) {
      return FieldStatistics.UNKNOWN;
    }
    Column values = sample.gather(Columns.present(sample));
    KeyTable seen = new KeyTable(1);
    int[] ids = seen.add(values);
    int[] counts = new int[seen.size()];
    Object least = null;
    Object greatest = null;
    for (int i = 0; i < ids.length; i++) {
      Object value = counts[ids[i]]++ == 0 && type != Type.STRING ? values.get(i) : null;
      least = value != null && (least == null || Values.compare(value, least) < 0) ? value : least;
      greatest = value != null && Values.compare(value, greatest) > 0 ? value : greatest;
    }
    double size = sample.size();
    double once = (double) Arrays.stream(counts).filter(count -> count == 1).count();
    double distinct =
        size * counts.length / (size - once + once * size / Math.max(size, (double) rows));
    return new FieldStatistics(Type.OTHER, distinct, least, greatest, 1 - values.size() / size);
  }
}
