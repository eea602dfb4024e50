package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.key.Codes;
import dev.spar.core.value.Values;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * For operators that drop rows before they have seen them all. Integer keys are ordered as text if
 * a string follows them (see {@link Codes}), so a row must stay if it leads in either order.
 */
final class CodeOrder {
  private static final int DIGITS = 17;
  private static final long[] POWERS = new long[DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = 10 * POWERS[i - 1];
    }
  }

  private CodeOrder() {}

  /**
   * In ascending order, the rows that may be among the first {@code limit}.
   *
   * @param undecided a bit for each key that may yet be ordered as text
   */
  static int[] leaders(
      Ordering ordering, Column[] keys, long undecided, int count, int limit, Job job) {
    BitSet leaders = new BitSet();
    mark(leaders, ordering, keys, undecided, count, limit, job);
    return leaders.stream().toArray();
  }

  private static void mark(
      BitSet leaders,
      Ordering ordering,
      Column[] keys,
      long undecided,
      int count,
      int limit,
      Job job) {
    int[] best = ordering.first(keys, count, limit + 1, job);
    for (int place = 0; place < limit; place++) {
      leaders.set(best[place]);
    }
    // A key matters only if the rows on both sides of the cut tie on all the keys before it.
    for (int key = 0;
        key < Math.min(keys.length, Long.SIZE)
            && ordering.compare(keys, best[limit - 1], keys, best[limit], key) == 0;
        key++) {
      if ((undecided >>> key & 1) != 0 && !isSameAsText(keys[key])) {
        Column[] other = keys.clone();
        other[key] = ranksAsText(keys[key]);
        mark(leaders, ordering, other, undecided & (-2L << key), count, limit, job);
      }
    }
  }

  /** Whether a column's order is the same as text, or can never be that. */
  private static boolean isSameAsText(Column values) {
    // A part of a mixed column still names the types of the whole.
    boolean integers =
        values instanceof ObjectColumn
            ? IntStream.range(0, values.size())
                .allMatch(row -> values.isNull(row) || Values.isInteger(values.get(row)))
            : values.type().isInteger();
    return !integers || Integer.bitCount(lengths(values)) <= 1;
  }

  /**
   * A bit for the number of digits of the least integer, and of the greatest. With just one bit,
   * the integers are in the same order as text.
   */
  static int lengths(Column values) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    if (values instanceof WordColumn column && column.tags() == null) {
      long[] words = column.words();
      for (int row = 0, end = column.type().isInteger() ? column.size() : 0; row < end; row++) {
        least = Math.min(least, words[row]);
        greatest = Math.max(greatest, words[row]);
      }
    } else if (values.mayHold(Type.INT) || values.mayHold(Type.LONG)) {
      for (int row = 0; row < values.size(); row++) {
        if (values.get(row) instanceof Number number && Values.isInteger(number)) {
          least = Math.min(least, number.longValue());
          greatest = Math.max(greatest, number.longValue());
        }
      }
    }
    if (least > greatest) {
      return 0;
    }
    return least < 0
        ? -1
        : 1 << Long.toString(least).length() | 1 << Long.toString(greatest).length();
  }

  /** Values that are in the order that a column has as text: words, unless they are too long. */
  static Column ranksAsText(Column values) {
    if (!(values instanceof WordColumn column) || !values.type().isInteger()) {
      return Codes.asText(values);
    }
    long[] words = column.words();
    long[] ranks = new long[column.size()];
    for (int row = 0; row < ranks.length; row++) {
      long magnitude = Math.abs(words[row]);
      if (magnitude < 0 || magnitude >= POWERS[DIGITS]) {
        return Codes.asText(values);
      }
      int bits = Long.SIZE - Long.numberOfLeadingZeros(magnitude);
      int fewest = (bits * 1233) >>> 12; // 1233/4096 is log 2.
      int digits = fewest + (magnitude >= POWERS[fewest] ? 1 : 0);
      // The digits from the left, then their number; a minus sign precedes all digits.
      ranks[row] =
          (32 * magnitude * POWERS[DIGITS - digits] + digits) | (words[row] & Long.MIN_VALUE);
    }
    return new WordColumn(Type.LONG, ranks, ranks.length, column.tags());
  }
}
