package dev.spar.adapters.btx;

import dev.spar.adapters.binary.ByteOutput;

/** Where each block of a file ends. It has a fixed number of slots, so blocks grow as it fills. */
final class BlockIndex {
  static final int SLOTS = 1024;

  private final long[] ends;
  private long unitsInBlock;
  private long unitsInLast;
  private int last;

  /** A unit is a record, or in a grouped file a group. */
  BlockIndex(long[] ends, int last, long unitsInBlock, long unitsInLast) {
    this.ends = ends;
    this.last = last;
    this.unitsInBlock = unitsInBlock;
    this.unitsInLast = unitsInLast;
  }

  int blocks() {
    return last + 1;
  }

  long end(int block) {
    return ends[block];
  }

  /** Whether it has the counts that appending needs, which the oldest grouped files lack. */
  boolean canGrow() {
    return unitsInBlock > 0 && unitsInLast <= unitsInBlock && ends.length % 2 == 0;
  }

  void startUnit(long position) {
    if (unitsInLast == unitsInBlock) {
      ends[last++] = position;
      unitsInLast = 0;
      if (last == ends.length) {
        last /= 2;
        pairUp(last);
      }
    }
    unitsInLast++;
  }

  private void pairUp(int pairs) {
    unitsInBlock *= 2;
    for (int slot = 0; slot < pairs; slot++) {
      ends[slot] = ends[2 * slot + 1];
    }
  }

  /** The bits in the last slot, where no block needs that. Its sign tells them from an old end. */
  int note() {
    long slot = ends[ends.length - 1];
    return slot < 0 ? (int) slot : 0;
  }

  void endAt(long position) {
    ends[last] = position;
  }

  /** Frees the last slot for a {@link #note}, unless that is 0. */
  void writeTo(ByteOutput out, int note) {
    if (note != 0) {
      if (last == ends.length - 1) {
        unitsInLast += unitsInBlock;
        pairUp(ends.length / 2);
        last /= 2;
      }
      ends[ends.length - 1] = Long.MIN_VALUE | Integer.toUnsignedLong(note);
    }
    out.writeBigEndian(unitsInBlock, 8);
    out.writeBigEndian(unitsInLast, 8);
    out.writeBigEndian(last, 4);
    out.writeBigEndian(ends.length, 4);
    for (long end : ends) {
      out.writeBigEndian(end, 8);
    }
  }
}
