package dev.spar.core.key;

import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/** Ids of pairs of ids. A pair is packed as tightly as it can be, so that few pairs stay dense. */
final class PairIds extends IdCounter {

  private LongIds packed = new LongIds(this);
  private int rightBits;

  /** Replaces each left id by that of its pair. */
  void add(int[] lefts, int[] rights, int rightCount) {
    incoming = lefts.length;
    if (rightCount > 1L << rightBits) {
      repack(32 - Integer.numberOfLeadingZeros(rightCount - 1));
    }
    int done = 0;
    while ((done = packed.idsOfKnownPairs(lefts, rights, rightBits, done)) < lefts.length
        && next < Thresholds.SINGLE_KEY_PAIRS) {
      lefts[done] = packed.id(pack(lefts[done], rights[done]), true);
      done++;
    }
    if (done == 0) {
      packed.ids(pack(lefts, rights), lefts, true);
    } else if (done < lefts.length) {
      int[] rest = Arrays.copyOfRange(lefts, done, lefts.length);
      packed.ids(pack(rest, Arrays.copyOfRange(rights, done, lefts.length)), rest, true);
      System.arraycopy(rest, 0, lefts, done, rest.length);
    }
  }

  void find(int[] lefts, int[] rights) {
    packed.ids(pack(lefts, rights), lefts, false);
  }

  int find(int left, int right) {
    return packed.id(pack(left, right), false);
  }

  private long[] pack(int[] lefts, int[] rights) {
    long[] keys = new long[lefts.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = pack(lefts[i], rights[i]);
    }
    return keys;
  }

  /** Negative, and so never found, if either id is. */
  private long pack(int left, int right) {
    return (long) left << rightBits | right;
  }

  private void repack(int bits) {
    int oldBits = rightBits;
    rightBits = bits;
    if (next > 0) {
      long[] keys = new long[next];
      packed.forEach(
          (key, id) ->
              keys[id] = pack((int) (key >> oldBits), (int) (key & ((1L << oldBits) - 1))));
      next = 0;
      packed = new LongIds(this);
      packed.ids(keys, new int[keys.length], true);
    }
  }

  long bytes() {
    return packed.bytes();
  }
}
