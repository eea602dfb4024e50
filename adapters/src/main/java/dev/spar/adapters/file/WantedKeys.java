package dev.spar.adapters.file;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The keys that {@code iselect} looks for: closed intervals that ascend and do not overlap. */
public final class WantedKeys {
  /** Stands for the bounds that are left out. */
  public enum Infinity {
    BELOW,
    ABOVE
  }

  private final List<@Nullable Object> lows;
  private final List<@Nullable Object> highs;
  private final boolean repeats;

  private WantedKeys(List<@Nullable Object> lows, List<@Nullable Object> highs, boolean repeats) {
    this.lows = lows;
    this.highs = highs;
    this.repeats = repeats;
  }

  /** A null bound is open. */
  public static WantedKeys between(@Nullable Object low, @Nullable Object high) {
    List<@Nullable Object> lows = new ArrayList<>();
    List<@Nullable Object> highs = new ArrayList<>();
    lows.add(low == null ? Infinity.BELOW : low);
    highs.add(high == null ? Infinity.ABOVE : high);
    return new WantedKeys(lows, highs, true);
  }

  /**
   * @param repeats whether every row of a key is wanted, or only its first
   */
  public static WantedKeys among(Seq ascending, boolean repeats) {
    List<@Nullable Object> keys = new ArrayList<>();
    for (Object key : ascending) {
      Object previous = keys.isEmpty() ? Infinity.BELOW : keys.get(keys.size() - 1);
      int order = compare(previous, key);
      if (order > 0) {
        throw outOfOrder("the keys to look for", previous, key, "Sort them first.");
      } else if (order < 0) {
        keys.add(key);
      }
    }
    return new WantedKeys(keys, keys, repeats);
  }

  static SplException outOfOrder(
      String what, @Nullable Object earlier, @Nullable Object later, String advice) {
    return new SplException(
            ErrorCode.OUT_OF_ORDER,
            what
                + " are out of order: "
                + Values.describe(later)
                + " comes after "
                + Values.describe(earlier))
        .hint(advice);
  }

  static int compare(@Nullable Object a, @Nullable Object b) {
    return a instanceof Infinity || b instanceof Infinity
        ? Integer.compare(rank(a), rank(b))
        : Values.compare(a, b);
  }

  private static int rank(@Nullable Object key) {
    return key == Infinity.BELOW ? -1 : key == Infinity.ABOVE ? 1 : 0;
  }

  boolean repeats() {
    return repeats;
  }

  /** The first interval that reaches a key. */
  private int firstReaching(@Nullable Object key) {
    return firstWhere(0, highs.size(), i -> compare(highs.get(i), key) >= 0);
  }

  /** The first interval that lies above a key. */
  private int firstAbove(@Nullable Object key) {
    return firstWhere(0, lows.size(), i -> compare(lows.get(i), key) > 0);
  }

  /** How many intervals hold a key from one to another. */
  public int countWithin(@Nullable Object least, @Nullable Object most) {
    return Math.max(0, firstAbove(most) - firstReaching(least));
  }

  public boolean coversAll(@Nullable Object least, @Nullable Object most) {
    return firstReaching(most) < firstAbove(least);
  }

  /** The rows of an ascending column that are wanted. */
  int[] rowsIn(Column keys) {
    int size = keys.size();
    int[] rows = new int[size];
    int count = 0;
    int row = 0;
    int last = firstAbove(keys.get(size - 1));
    for (int interval = firstReaching(keys.get(0)); interval < last; interval++) {
      Object low = lows.get(interval);
      Object high = highs.get(interval);
      row = firstWhere(row, size, i -> compare(keys.get(i), low) >= 0);
      int end = firstWhere(row, size, i -> compare(keys.get(i), high) > 0);
      for (int taken = row; taken < (repeats ? end : Math.min(end, row + 1)); taken++) {
        rows[count++] = taken;
      }
      row = end;
    }
    return Arrays.copyOf(rows, count);
  }

  private static int firstWhere(int from, int to, IntPredicate holds) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (holds.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
