package dev.spar.adapters.parquet;

import dev.spar.core.source.KeyRange;
import dev.spar.core.source.Leaders;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Finds, from statistics alone, a range that holds the first rows of a sort. */
final class LeaderRange {
  /** So many rows have this value, or one that comes before it. */
  private record Promise(Object value, long rows) {}

  private LeaderRange() {}

  /** Null if the statistics do not tell. */
  static @Nullable KeyRange of(Leaders wanted, Node.Leaf leaf, List<RowGroup> groups) {
    boolean descends = wanted.descends();
    List<Promise> promises = new ArrayList<>();
    for (RowGroup group : groups) {
      Statistics stored = group.getColumns().get(leaf.column()).getMeta_data().getStatistics();
      // A range with a lower end holds no null.
      if (stored == null
          || !stored.isSetNull_count()
          || (descends && !wanted.nullsLast() && stored.getNull_count() > 0)) {
        return null;
      }
      Bounds bounds = new Bounds(stored, group.getNum_rows(), leaf, false);
      long rows = group.getNum_rows() - stored.getNull_count();
      // Unless it is called exact, a bound need not be a value that occurs.
      int best =
          rows > 0 && (descends ? stored.is_max_value_exact : stored.is_min_value_exact) ? 1 : 0;
      add(promises, descends ? bounds.greatest() : bounds.least(), best);
      add(promises, descends ? bounds.least() : bounds.greatest(), rows - best);
    }
    promises.sort((a, b) -> (descends ? -1 : 1) * Values.compare(a.value, b.value));
    long rows = 0;
    for (Promise each : promises) {
      rows += each.rows;
      if (rows >= wanted.count()) {
        return new KeyRange(
            wanted.field(), descends ? each.value : null, descends ? null : each.value);
      }
    }
    return null;
  }

  /** Parquet orders text and floats otherwise than SPL does. */
  private static void add(List<Promise> promises, @Nullable Object value, long rows) {
    if (value != null && !(value instanceof String || value instanceof Double) && rows > 0) {
      promises.add(new Promise(value, rows));
    }
  }
}
