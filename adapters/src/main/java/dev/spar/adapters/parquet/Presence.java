package dev.spar.adapters.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which rows of a page hold a value. A page stores nothing for the others, which are null. */
final class Presence {
  /** Up to one null in so many rows, the stretches between them are long enough to copy. */
  private static final int FEW_NULLS = 10;

  private final long[] bits;

  /** How many values lie before each word of {@link #bits}, and then how many there are in all. */
  private final int[] before;

  private final int size;

  private Presence(long[] bits, int size) {
    this.bits = bits;
    this.size = size;
    before = new int[bits.length + 1];
    for (int i = 0; i < bits.length; i++) {
      before[i + 1] = before[i] + Long.bitCount(bits[i]);
    }
  }

  /** Given levels of one bit. Null if no row is null. */
  static @Nullable Presence of(ByteBuffer definitions, int size) {
    EncodedRuns first = new EncodedRuns(definitions, 1, size);
    if (first.next() && !first.isPacked && first.to == size && first.repeated() == 1) {
      return null;
    }
    Presence presence = new Presence(RleBitPacked.bitmap(definitions, size), size);
    return presence.count() == size ? null : presence;
  }

  int count() {
    return before[bits.length];
  }

  /** Where the values of some ascending rows are stored. A null has no place. */
  int[] placesOf(int[] rows) {
    int[] places = new int[rows.length];
    int found = 0;
    for (int row : rows) {
      long word = bits[row >>> 6];
      places[found] = before[row >>> 6] + Long.bitCount(word & ~(-1L << row));
      found += (int) (word >>> row) & 1;
    }
    return found == places.length ? places : Arrays.copyOf(places, found);
  }

  /** Replaces the first few of some ascending places of values by their rows. */
  void toRows(int[] places, int count) {
    for (int i = 0, word = 0; i < count; i++) {
      while (before[word + 1] <= places[i]) {
        word++;
      }
      int row = places[i] - before[word];
      for (long nulls = ~bits[word]; (nulls & (-1L >>> ~row)) != 0; nulls &= nulls - 1) {
        row++;
      }
      places[i] = word * Long.SIZE + row;
    }
  }

  /**
   * Moves numbers, one for each of the rows that has a value, to their rows. The others get -1.
   *
   * @param rows ascending, or null for all
   * @param found how many numbers there are
   */
  void spread(int @Nullable [] rows, int[] numbers, int found) {
    int next = found;
    if (rows != null) {
      for (int i = rows.length - 1; i >= next; i--) {
        int present = (int) (bits[rows[i] >>> 6] >>> rows[i]) & 1;
        next -= present;
        numbers[i] = numbers[next] | (present - 1);
      }
      return;
    }
    if (size - found < size / FEW_NULLS) {
      spreadStretches(numbers, found);
      return;
    }
    for (int row = size - 1; row >= next; row--) {
      int present = (int) (bits[row >>> 6] >>> row) & 1;
      next -= present;
      numbers[row] = numbers[next] | (present - 1);
    }
  }

  /** Moves all that lies between two nulls at once. */
  private void spreadStretches(int[] numbers, int found) {
    int end = size;
    int shift = size - found;
    for (int word = (size - 1) >>> 6; shift > 0; word--) {
      long nulls = ~bits[word] & (-1L >>> -Math.min(Long.SIZE, size - word * Long.SIZE));
      for (; nulls != 0; nulls ^= Long.highestOneBit(nulls)) {
        int row = word * Long.SIZE + Long.SIZE - 1 - Long.numberOfLeadingZeros(nulls);
        System.arraycopy(numbers, row + 1 - shift--, numbers, row + 1, end - row - 1);
        numbers[row] = -1;
        end = row;
      }
    }
  }
}
