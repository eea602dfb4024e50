package dev.spar.core.aggregate;

import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/** Sums a batch of integers into a few groups, without checking each addition for overflow. */
final class FewSums {
  /** Each group has several sums, or each addition would wait for the one before it. */
  private static final int LANES = 4;

  private FewSums() {}

  /** A sum for each group; null if the groups are many, or a sum might have overflowed. */
  static long @Nullable [] of(long[] words, int[] groups, int count, int groupCount) {
    if (groupCount > count / Thresholds.ROWS_A_SUMMED_GROUP) {
      return null;
    }
    long[] lanes = new long[LANES * groupCount];
    long magnitudes = 0;
    int row = 0;
    for (; row + LANES <= count; row += LANES) {
      magnitudes |=
          add(lanes, LANES * groups[row], words[row])
              | add(lanes, LANES * groups[row + 1] + 1, words[row + 1])
              | add(lanes, LANES * groups[row + 2] + 2, words[row + 2])
              | add(lanes, LANES * groups[row + 3] + 3, words[row + 3]);
    }
    for (; row < count; row++) {
      magnitudes |= add(lanes, LANES * groups[row], words[row]);
    }
    if (magnitudes >= Long.MAX_VALUE / count) {
      return null;
    }
    long[] sums = new long[groupCount];
    for (int i = 0; i < lanes.length; i++) {
      sums[i / LANES] += lanes[i];
    }
    return sums;
  }

  /** Gives the magnitude of what it added. */
  private static long add(long[] lanes, int lane, long word) {
    lanes[lane] += word;
    return word ^ (word >> 63);
  }
}
