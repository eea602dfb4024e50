package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import org.jspecify.annotations.Nullable;

/** The ranks of values, counted from 1. Null is the smallest value. */
public enum Ranking {
  /** Ties share their first place: 1, 2, 2, 4. */
  PLACES,
  /** Distinct values are counted: 1, 2, 2, 3. */
  DENSE,
  /** Ties share the mean of their places, as a float: 1, 2.5, 2.5, 4. */
  MEAN;

  /** Each value's rank among them all. */
  public Column ranks(Column values, boolean descends, Job job) {
    Column[] keys = {values};
    Ordering ordering = Ordering.of(Direction.of(descends, descends));
    int[] order = ordering.sort(keys, values.size(), job);
    long[] ranks = new long[order.length];
    int distinct = 0;
    for (int from = 0; from < order.length; distinct++) {
      int to = ordering.endOfTie(keys, order, from);
      long word =
          this == MEAN
              ? Double.doubleToRawLongBits(meanPlace(from, to - from))
              : (this == DENSE ? distinct : from) + 1L;
      for (; from < to; from++) {
        ranks[order[from]] = word;
      }
    }
    return new WordColumn(this == MEAN ? Type.FLOAT : Type.INT, ranks);
  }

  /** The rank that a value has among them, or would have. */
  public Number rank(@Nullable Object value, Column values, boolean descends, Job job) {
    Column wanted = new ColumnBuilder(1).add(value).build();
    Ints before = new Ints();
    int ties = 0;
    for (int row = 0; row < values.size(); row++) {
      int order = Comparisons.compare(values, row, wanted, 0, null, false);
      if (order == 0) {
        ties++;
      } else if ((order > 0) == descends) {
        before.add(row);
      }
    }
    if (this == MEAN) {
      return meanPlace(before.size(), Math.max(1, ties));
    }
    return 1 + (this == DENSE ? distinct(values.gather(before.toArray()), job) : before.size());
  }

  private static double meanPlace(int before, int ties) {
    return before + (ties + 1.0) / 2;
  }

  private static int distinct(Column values, Job job) {
    Column[] keys = {values};
    int[] order = Ordering.ascending(keys, values.size(), job);
    int distinct = 0;
    for (int from = 0; from < order.length; distinct++) {
      from = Ordering.ASCENDING.endOfTie(keys, order, from);
    }
    return distinct;
  }
}
