package dev.spar.core.sort;

import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/**
 * The first two digits in one word. The second is then read in the rows' own order, and not from
 * all over its column for each tie of the first.
 */
record PairDigit(Span high, Span low) implements Digit {

  /** Null if they do not fit one word, or if it would not pay. */
  static @Nullable PairDigit of(Digit first, Digit second, int count) {
    if (count < Thresholds.PAIRED_KEY_ROWS
        || !(first instanceof Digit.Plain high && second instanceof Digit.Plain low)
        || seemsClustered(high, count)) {
      return null;
    }
    Span highs = Span.of(high, count);
    Span lows = Span.of(low, count);
    return highs.bits + lows.bits < Long.SIZE - 1 ? new PairDigit(highs, lows) : null;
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

  /**
   * The bits in which a digit's words differ.
   *
   * @param zeros how many of the lowest bits all have alike, as days that count microseconds do
   */
  private record Span(Digit.Plain digit, long least, int zeros, int bits) {
    static Span of(Digit.Plain digit, int count) {
      long first = digit.word(0);
      long least = first;
      long greatest = first;
      long differences = 0;
      for (int row = 1; row < count; row++) {
        long word = digit.word(row);
        least = Math.min(least, word);
        greatest = Math.max(greatest, word);
        differences |= word ^ first;
      }
      int zeros = differences == 0 ? 0 : Long.numberOfTrailingZeros(differences);
      return new Span(
          digit, least, zeros, Long.SIZE - Long.numberOfLeadingZeros((greatest - least) >>> zeros));
    }

    long at(int row) {
      return (digit.word(row) - least) >>> zeros;
    }
  }

  @Override
  public void load(int[] rows, int from, int to, int depth, long[] words) {
    for (int i = from; i < to; i++) {
      words[i] = high.at(rows[i]) << low.bits | low.at(rows[i]);
    }
  }
}
