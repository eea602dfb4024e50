package dev.spar.core.key;

import dev.spar.core.data.ParallelOwner;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Ids of tuples of ids. As many of them as fit are packed into one word, so that a key of several
 * columns costs one lookup, and tightly, so that few tuples stay dense.
 */
final class TupleIds extends IdCounter {
  /** A column that outgrows its bits late will go on growing, and each time all tuples move. */
  private static final int SPARE_BITS = 3;

  private LongIds packed = new LongIds(this);

  /** The width of each column that it packs. That of the first shifts nothing. */
  private int[] bits;

  /** Numbers its own ids together with the columns that it has no room for. */
  private @Nullable TupleIds rest;

  TupleIds(int columns) {
    bits = new int[columns];
  }

  /** How many whole tuples it has. */
  int count() {
    return rest == null ? next : rest.count();
  }

  /**
   * Replaces each id of the first column by that of its tuple.
   *
   * @param counts how many ids each column has had
   */
  void add(int[][] columns, int[] counts, ParallelOwner helpers) {
    threads = helpers;
    makeRoom(counts);
    int[] ids = columns[0];
    // Ids count up, so the first tuples look dense even if all of them are far from it.
    long span = (long) counts[0] << (Arrays.stream(bits).sum() - bits[0]);
    incoming = span / (2 * LongIds.SPARSEST) <= (long) next + ids.length ? ids.length : 0;
    int done = 0;
    while (bits.length == 2
        && (done = packed.idsOfKnownPairs(ids, columns[1], bits[1], done)) < ids.length
        && next < Thresholds.SINGLE_KEY_PAIRS) {
      ids[done] = packed.id((long) ids[done] << bits[1] | columns[1][done], true);
      done++;
    }
    int[] others = done == 0 ? ids : new int[ids.length - done];
    packed.ids(pack(columns, done), others, true);
    if (done > 0) {
      System.arraycopy(others, 0, ids, done, others.length);
    }
    if (rest != null) {
      rest.add(forRest(columns), countsForRest(counts), helpers);
    }
    threads = ParallelOwner.ALONE;
  }

  /** Likewise, but with -1 for a tuple that it lacks. */
  void find(int[][] columns) {
    packed.ids(pack(columns, 0), columns[0], false);
    if (rest != null) {
      rest.find(forRest(columns));
    }
  }

  /** Likewise for one tuple, which it overwrites. */
  int find(int[] tuple, int from) {
    long key = tuple[from];
    for (int column = 1; column < bits.length; column++) {
      key = key << bits[column] | tuple[from + column];
    }
    int last = from + bits.length - 1;
    tuple[last] = packed.id(key, false);
    return rest == null ? tuple[last] : rest.find(tuple, last);
  }

  private int[][] forRest(int[][] columns) {
    int[][] others = Arrays.copyOfRange(columns, bits.length - 1, columns.length);
    others[0] = columns[0];
    return others;
  }

  private int[] countsForRest(int[] counts) {
    int[] others = Arrays.copyOfRange(counts, bits.length - 1, counts.length);
    others[0] = next;
    return others;
  }

  /** A key is negative, and so never found, if any of its ids is. */
  private long[] pack(int[][] columns, int from) {
    long[] keys = new long[columns[0].length - from];
    for (int column = 0; column < bits.length; column++) {
      int[] ids = columns[column];
      int shift = bits[column];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = keys[i] << shift | ids[from + i];
      }
    }
    return keys;
  }

  private void makeRoom(int[] counts) {
    int[] needed = new int[bits.length];
    boolean moves = false;
    for (int column = 0; column < needed.length; column++) {
      int own = 32 - Integer.numberOfLeadingZeros(Math.max(0, counts[column] - 1));
      boolean outgrown = column > 0 && own > bits[column];
      int spare = outgrown && next > Thresholds.SINGLE_KEY_PAIRS ? SPARE_BITS : 0;
      needed[column] = Math.max(bits[column], Math.min(31, own + spare));
      moves |= outgrown;
    }
    int fitting = needed.length;
    while (fitting > 2 && Arrays.stream(needed, 0, fitting).sum() > Thresholds.PACKED_KEY_BITS) {
      fitting--;
    }
    if (moves || fitting < needed.length) {
      repack(Arrays.copyOf(needed, fitting), Arrays.copyOf(counts, needed.length));
    }
  }

  /** Adds its tuples again in the order of their ids, so that each keeps its own. */
  private void repack(int[] newBits, int[] counts) {
    int[] oldBits = bits;
    int[][] columns = new int[oldBits.length][next];
    packed.forEach(
        (key, id) -> {
          long left = key;
          for (int column = oldBits.length - 1; column > 0; column--) {
            columns[column][id] = (int) (left & ((1L << oldBits[column]) - 1));
            left >>= oldBits[column];
          }
          columns[0][id] = (int) left;
        });
    bits = newBits;
    incoming = Math.max(incoming, next);
    next = 0;
    packed = new LongIds(this);
    packed.ids(pack(columns, 0), columns[0], true);
    if (newBits.length < oldBits.length) {
      TupleIds between = new TupleIds(oldBits.length - newBits.length + 1);
      between.add(forRest(columns), countsForRest(counts), threads);
      between.last().rest = rest;
      rest = between;
    }
  }

  private TupleIds last() {
    return rest == null ? this : rest.last();
  }

  boolean outgrowsCache() {
    return packed.outgrowsCache() || (rest != null && rest.outgrowsCache());
  }

  long bytes() {
    return packed.bytes() + (rest == null ? 0 : rest.bytes());
  }
}
