package dev.spar.core.sort;

import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/**
 * The first two digits in one word. The second is then read in the rows' own order, and not from
 * all over its column for each tie of the first.
 */
record PairDigit(Digit.Plain high, long leastHigh, Digit.Plain low, long leastLow, int lowBits)
    implements Digit {

  /** Null if they do not fit one word, or if it would not pay. */
  static @Nullable PairDigit of(Digit first, Digit second, int count) {
    if (count < Thresholds.PAIRED_KEY_ROWS
        || !(first instanceof Digit.Plain high && second instanceof Digit.Plain low)
        || seemsClustered(high, count)) {
      return null;
    }
    Span highs = Span.of(high, count);
    Span lows = Span.of(low, count);
    return highs.bits + lows.bits < Long.SIZE - 1
        ? new PairDigit(high, highs.least, low, lows.least, lows.bits)
        : null;
  }

  /** Whether rows that tie mostly stand together. */
  private static boolean seemsClustered(Digit.Plain digit, int count) {
    int ordered = 0;
    for (int row = 0;
        row < Thresholds.ORDER_PROBES * (count / Thresholds.ORDER_PROBES);
        row += count / Thresholds.ORDER_PROBES) {
      ordered += digit.word(row) <= digit.word(row + 1) ? 1 : 0;
    }
    return ordered > Thresholds.ORDER_PROBES - Thresholds.ORDER_PROBES / 8;
  }

  private record Span(long least, int bits) {
    static Span of(Digit.Plain digit, int count) {
      long least = digit.word(0);
      long greatest = least;
      for (int row = 1; row < count; row++) {
        least = Math.min(least, digit.word(row));
        greatest = Math.max(greatest, digit.word(row));
      }
      return new Span(least, Long.SIZE - Long.numberOfLeadingZeros(greatest - least));
    }
  }

  @Override
  public void load(int[] rows, int from, int to, int depth, long[] words) {
    for (int i = from; i < to; i++) {
      words[i] = (high.word(rows[i]) - leastHigh) << lowBits | (low.word(rows[i]) - leastLow);
    }
  }
}
