package dev.spar.adapters.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which rows of a page hold a value. A page stores nothing for the others, which are null. */
final class Presence {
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
    for (int end = size; end > 0; end = (end - 1) & -Long.SIZE) {
      long absent = ~bits[(end - 1) >>> 6] << -end;
      for (int row = end - 1, first = row & -Long.SIZE; row >= first; row--, absent <<= 1) {
        int isNull = (int) (absent >> 63);
        next += ~isNull;
        numbers[row] = numbers[next] | isNull;
      }
    }
  }
}
