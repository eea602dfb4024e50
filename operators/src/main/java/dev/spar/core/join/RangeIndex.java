package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Ranks;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.search.IndexRange;
import dev.spar.core.sort.Ordering;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of each key of a {@link KeyIndex} in order of a value, so that those within a range are
 * found by bisection. A tree over a second value passes over rows that lie beyond a limit on that,
 * as the ends of intervals need. Any thread may search it.
 */
final class RangeIndex {
  /**
   * A limit on the second value.
   *
   * @param sign 1 if the value must be at least the limit, -1 if at most
   */
  record Second(Column values, int sign) {}

  /** The rows of each id, id after id, and where each id's start. */
  private final int[] rows;

  private final int[] starts;

  /** The values in that order. */
  private final Column sorted;

  /** The type that stands for theirs, and their {@link Ranks}; none if they have no such order. */
  private final Type family;

  private final long[] ranks;

  /** If all rows have one id, the first place of each equal stretch of the ranks' span. */
  private final int[] guide;

  private final int guideShift;

  private final @Nullable Second second;

  /**
   * For each node of a binary tree over the places, the place with the most hopeful second value;
   * else -1.
   */
  private final int[] best;

  /**
   * @param withNulls whether to keep the rows that have a null value
   */
  RangeIndex(KeyIndex index, Column values, @Nullable Second second, boolean withNulls, Job job) {
    starts = new int[index.size() + 1];
    Ints byKey = new Ints(values.size());
    for (int id = 0; id < index.size(); id++) {
      for (int nth = 0; nth < index.count(id); nth++) {
        int row = index.row(id, nth);
        if (withNulls || !values.isNull(row)) {
          byKey.add(row);
        }
      }
      starts[id + 1] = byKey.size();
    }
    int[] grouped = byKey.toArray();
    rows =
        RowNumbers.at(
            grouped,
            Ordering.ASCENDING.sortEach(
                new Column[] {values.gather(grouped)}, starts, index.size(), job));
    sorted = values.gather(rows);
    family = sorted.mayHold(Type.NULL) ? Type.OTHER : Ranks.family(sorted);
    boolean isFloat = family == Type.FLOAT;
    ranks = new long[isFloat || family == Type.LONG || family == Type.DATETIME ? rows.length : 0];
    Arrays.setAll(ranks, place -> Ranks.of(((WordColumn) sorted).words()[place], isFloat));
    long span = ranks.length == 0 ? 0 : ranks[ranks.length - 1] - ranks[0];
    guideShift =
        Math.max(0, Long.numberOfLeadingZeros(ranks.length) - Long.numberOfLeadingZeros(span));
    guide = new int[index.size() == 1 && ranks.length > 0 ? (int) (span >>> guideShift) + 2 : 0];
    for (int stretch = 0, place = 0; stretch < guide.length; stretch++) {
      while (place < ranks.length && (ranks[place] - ranks[0]) >>> guideShift < stretch) {
        place++;
      }
      guide[stretch] = place;
    }
    this.second = second == null ? null : new Second(second.values.gather(rows), second.sign);
    best = this.second == null ? new int[0] : tree(this.second);
  }

  private static int[] tree(Second second) {
    int size = second.values.size();
    int leaves = Integer.highestOneBit(Math.max(1, 2 * size - 1));
    int[] best = RowNumbers.unmatched(2 * leaves);
    System.arraycopy(Ints.range(0, size), 0, best, leaves, size);
    for (int node = leaves - 1; node > 0; node--) {
      int left = best[2 * node];
      int right = best[2 * node + 1];
      best[node] =
          right >= 0
                  && second.sign * Ordering.compareValues(second.values, right, second.values, left)
                      > 0
              ? right
              : left;
    }
    return best;
  }

  /** Whether the values of two columns are of one kind, so that they all have one order. */
  static boolean areComparable(Column a, Column b) {
    int types = (a.types() | b.types()) & ~Type.NULL.bit();
    return Stream.<Predicate<Type>>of(Type::isNumber, Type::isTemporal, Type.STRING::equals)
        .anyMatch(
            kind ->
                Arrays.stream(Type.values())
                    .allMatch(type -> (types & type.bit()) == 0 || kind.test(type)));
  }

  /**
   * The places of an id's rows whose values lie between the limits at an index. A null column is an
   * open end.
   */
  IndexRange within(int id, @Nullable Column lows, @Nullable Column highs, int index) {
    int end = starts[id + 1];
    int from = lows == null ? starts[id] : firstBeyond(starts[id], end, lows, index, true);
    return new IndexRange(from, highs == null ? end : firstBeyond(from, end, highs, index, false));
  }

  /** The first of some places whose value is above a limit, or perhaps equal to it. */
  private int firstBeyond(int from, int to, Column limits, int index, boolean orEqual) {
    int least = orEqual ? 0 : 1;
    if (ranks.length > 0 && limits instanceof WordColumn given) {
      Type type = given.typeAt(index);
      long word = given.words()[index];
      if (Ranks.family(type) == family) {
        return firstBeyond(from, to, Ranks.of(word, family == Type.FLOAT), least);
      } else if (family == Type.FLOAT && type == Type.INT) {
        return firstBeyond(from, to, Ranks.of(Double.doubleToLongBits((int) word), true), least);
      }
    }
    return new IndexRange(from, to)
        .firstWhere(place -> Ordering.compareValues(sorted, place, limits, index) >= least);
  }

  private int firstBeyond(int from, int to, long limit, int least) {
    int low = from;
    int length = to - from;
    if (guide.length > 0 && limit >= ranks[0] && limit <= ranks[ranks.length - 1]) {
      int stretch = (int) ((limit - ranks[0]) >>> guideShift);
      low = Math.max(from, guide[stretch]);
      length = guide[stretch + 1] - low;
    }
    // Halving the length, whichever way it goes, leaves no branch to mispredict.
    for (; length > 0; length >>>= 1) {
      int order = Integer.signum(Long.compare(ranks[low + ((length - 1) >>> 1)], limit));
      low += ((length + 1) >>> 1) & ((order - least) >> 31);
    }
    return low;
  }

  /**
   * The first of an id's rows with the greatest value that is not above a limit; -1 if there is
   * none.
   */
  int latest(int id, @Nullable Column limits, int index) {
    IndexRange found = within(id, null, limits, index);
    return found.isEmpty() ? -1 : rows[within(id, sorted, null, found.to() - 1).from()];
  }

  /**
   * Adds the rows at some places, in no particular order, until {@code found} has {@code most}.
   *
   * @param limits null to ignore the second value
   */
  void collect(IndexRange places, @Nullable Column limits, int index, int most, Ints found) {
    if (second == null || limits == null) {
      for (int place = places.from(); place < places.to() && found.size() < most; place++) {
        found.add(rows[place]);
      }
      return;
    }
    int leaves = best.length / 2;
    for (int low = places.from() + leaves, high = places.to() + leaves;
        low < high;
        low /= 2, high /= 2) {
      if (low % 2 == 1) {
        descend(low++, second, limits, index, most, found);
      }
      if (high % 2 == 1) {
        descend(--high, second, limits, index, most, found);
      }
    }
  }

  private void descend(int node, Second by, Column limits, int index, int most, Ints found) {
    if (found.size() == most
        || by.sign * Ordering.compareValues(by.values, best[node], limits, index) < 0) {
      return;
    }
    if (node >= best.length / 2) {
      found.add(rows[best[node]]);
    } else {
      descend(2 * node, by, limits, index, most, found);
      descend(2 * node + 1, by, limits, index, most, found);
    }
  }
}
