package dev.spar.core.search;

import dev.spar.core.aggregate.Sum;
import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Expr;
import dev.spar.core.key.KeyTable;
import dev.spar.core.sort.Ordering;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives one aggregate of any range of an index's rows, without reading all of the range. */
public abstract class RangeSummary {
  public enum Kind {
    SUM,
    MEAN,
    GREATEST,
    LEAST,
    /** The index in the table of the first member with the greatest value. */
    FIRST_GREATEST,
    FIRST_LEAST
  }

  /** Its value for a range of the index's rows; null if no value in it counts. */
  public abstract @Nullable Object of(int from, int to);

  /** Its values for many ranges. Those that are equal, as for equal keys, are summarised once. */
  public Column ofEach(int[] starts, int[] ends) {
    long[] ranges = new long[starts.length];
    Arrays.setAll(ranges, i -> (long) starts[i] << Integer.SIZE | ends[i]);
    KeyTable distinct = new KeyTable(1);
    int[] ids = distinct.add(new WordColumn(Type.LONG, ranges));
    ColumnBuilder values = new ColumnBuilder(distinct.size());
    for (int first : distinct.firstRows(ids, 0)) {
      values.add(of(starts[first], ends[first]));
    }
    return values.build().gather(ids);
  }

  /** For a summary that picks a member, its index in the table; -1 if there is none. */
  public int indexOf(int from, int to) {
    return of(from, to) instanceof Integer index ? index : -1;
  }

  /** Likewise for many ranges. */
  public int[] indexesOfEach(int[] starts, int[] ends) {
    int[] indexes = new int[starts.length];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = indexOf(starts[i], ends[i]);
    }
    return indexes;
  }

  /** Picks the first or last row of a range, where the rows are in the table's order. */
  static final class End extends RangeSummary {
    private final int[] rows;
    private final boolean last;

    End(int[] rows, boolean last) {
      this.rows = rows;
      this.last = last;
    }

    @Override
    public int indexOf(int from, int to) {
      return from >= to ? -1 : rows[last ? to - 1 : from];
    }

    @Override
    public @Nullable Object of(int from, int to) {
      return from >= to ? null : (Object) indexOf(from, to);
    }
  }

  /** Picks the first row with the greatest value, where that is what the rows are sorted by. */
  static final class GreatestOfSorted extends RangeSummary {
    private final int[] rows;
    private final Column[] sorted;

    GreatestOfSorted(int[] rows, Column sorted) {
      this.rows = rows;
      this.sorted = new Column[] {sorted};
    }

    @Override
    public int indexOf(int from, int to) {
      int last = to - 1;
      if (from >= to || sorted[0].isNull(last)) {
        return -1;
      }
      return last == from || !ties(last - 1, last)
          ? rows[last]
          : rows[new IndexRange(from, last).firstWhere(place -> ties(place, last))];
    }

    private boolean ties(int one, int other) {
      return Ordering.ASCENDING.compare(sorted, one, sorted, other) == 0;
    }

    @Override
    public @Nullable Object of(int from, int to) {
      int index = indexOf(from, to);
      return index < 0 ? null : (Object) index;
    }
  }

  /** Holds a summary that is built once walks have cost as much, until its values change. */
  static final class Slot {
    private record Built(RangeSummary summary, DataVersion version) {}

    private final AtomicLong walked = new AtomicLong();
    private volatile @Nullable Built built;

    /**
     * @param own what is summarised; null for the rows' own numbers
     * @param length the rows that the caller must read if it gets null
     */
    @Nullable RangeSummary get(
        Kind kind, @Nullable Expr own, ConditionIndex index, SearchLoops loops, long length) {
      Built known = built;
      if (known != null && known.version.isCurrent()) {
        return known.summary;
      }
      long cost = (long) Thresholds.SCANS_BEFORE_INDEX * index.rows.length;
      if (walked.addAndGet(length) < cost) {
        return null;
      }
      synchronized (loops.buildLock()) {
        return build(kind, own, index, loops, cost);
      }
    }

    private @Nullable RangeSummary build(
        Kind kind, @Nullable Expr own, ConditionIndex index, SearchLoops loops, long cost) {
      Built known = built;
      if (known != null && known.version.isCurrent()) {
        return known.summary;
      }
      Seq members = loops.table().gather(index.rows);
      DataVersion version = SearchLoops.versionOf(own == null ? List.of() : List.of(own), members);
      walked.set(-16 * cost); // It stays so if the values fail.
      try {
        Column values =
            own == null ? WordColumn.ofInts(index.rows, 0) : loops.ownValues(own, members);
        RangeSummary summary =
            kind == Kind.SUM || kind == Kind.MEAN
                ? new SumTree(values, kind == Kind.MEAN)
                : new ExtremeTree(ConditionIndex.comparable(values), index.rows, kind);
        if (version.isComplete()) {
          built = new Built(summary, version);
          walked.set(0);
        }
        return summary;
      } catch (SplException | OutOfMemoryError failure) {
        IndexedSearch.rethrowIfCancelled(failure);
        return null;
      }
    }
  }

  /**
   * Each level holds the sums of runs of the level below. Nothing is subtracted, which would cost a
   * float its digits.
   */
  private static final class SumTree extends RangeSummary {
    private static final int RUN = Thresholds.SUM_TREE_FAN_OUT;

    private final List<Column> levels = new ArrayList<>();

    /** For a mean, how many numbers come before each place. */
    private final int @Nullable [] counts;

    SumTree(Column values, boolean averages) {
      Sum.of(values); // It fails here if any value is one that a sum refuses.
      for (Column level = values; level.size() > 0; level = sumsOfRuns(level)) {
        levels.add(level);
      }
      int[] before = averages ? new int[values.size() + 1] : null;
      for (int i = 0; before != null && i < values.size(); i++) {
        before[i + 1] = before[i] + (values.get(i) instanceof Number ? 1 : 0);
      }
      counts = before;
    }

    private static Column sumsOfRuns(Column level) {
      ColumnBuilder sums = new ColumnBuilder(level.size() / RUN);
      for (int end = RUN; end <= level.size(); end += RUN) {
        sums.add(Sum.of(level.slice(end - RUN, end)));
      }
      return sums.build();
    }

    @Override
    public @Nullable Object of(int from, int to) {
      ColumnBuilder terms = new ColumnBuilder(4 * RUN);
      int low = from;
      int high = to;
      for (int level = 0; low < high; level++, low /= RUN, high /= RUN) {
        while (low < high && low % RUN != 0) {
          terms.addFrom(levels.get(level), low++);
        }
        while (low < high && high % RUN != 0) {
          terms.addFrom(levels.get(level), --high);
        }
      }
      Object sum = Sum.of(terms.build());
      return counts == null ? sum : Arithmetic.divide(sum, counts[to] - counts[from]);
    }
  }

  /** A segment tree of the places of the best values; of equal ones, the first in the table. */
  private static final class ExtremeTree extends RangeSummary {
    private final Column[] values;
    private final int[] rows;
    private final Kind kind;
    private final int sign;
    private final int[] best;

    ExtremeTree(Column column, int[] rows, Kind kind) {
      this.values = new Column[] {column};
      this.rows = rows;
      this.kind = kind;
      sign = kind == Kind.GREATEST || kind == Kind.FIRST_GREATEST ? 1 : -1;
      best = new int[2 * rows.length];
      for (int place = 0; place < rows.length; place++) {
        best[rows.length + place] = column.isNull(place) ? -1 : place;
      }
      for (int node = rows.length - 1; node > 0; node--) {
        best[node] = better(best[2 * node], best[2 * node + 1]);
      }
    }

    private int better(int one, int other) {
      if (one < 0 || other < 0) {
        return Math.max(one, other);
      }
      int order = sign * Ordering.ASCENDING.compare(values, one, values, other);
      return order > 0 || (order == 0 && rows[one] < rows[other]) ? one : other;
    }

    @Override
    public @Nullable Object of(int from, int to) {
      int found = -1;
      for (int low = from + rows.length, high = to + rows.length; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) {
          found = better(found, best[low++]);
        }
        if (high % 2 == 1) {
          found = better(found, best[--high]);
        }
      }
      if (found < 0) {
        return null;
      }
      return kind == Kind.GREATEST || kind == Kind.LEAST
          ? values[0].get(found)
          : (Object) rows[found];
    }
  }
}
