package dev.spar.adapters.parquet;

import dev.spar.core.data.Swar;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Steps through the runs of {@link RleBitPacked} numbers: each repeats one, or packs several. */
final class EncodedRuns {
  private final byte[] bytes;
  private final int limit;
  private final int width;
  private final int mask;
  private final int count;
  private int position;

  /** The run holds the numbers from here up to {@link #to}. */
  int from;

  int to;
  boolean isPacked;

  /** The repeated number, or the place of the first packed byte. */
  private int content;

  /** Leaves the buffer where it is. */
  EncodedRuns(ByteBuffer in, int width, int count) {
    bytes = in.array();
    position = in.arrayOffset() + in.position();
    limit = position + in.remaining();
    this.width = Objects.checkIndex(width, Integer.SIZE + 1);
    this.count = count;
    mask = (int) ((1L << width) - 1);
  }

  /** False after the last number. */
  boolean next() {
    if (to == count) {
      return false;
    }
    long header = bytes[position++];
    for (int shift = 7; header < 0; shift += 7) {
      header &= (1L << shift) - 1;
      header |= (long) bytes[position++] << Objects.checkIndex(shift, 35);
    }
    isPacked = (header & 1) != 0;
    from = to;
    to = (int) Math.min(count, from + (header >>> 1 << (isPacked ? 3 : 0)));
    content = isPacked ? position : (int) word(position) & mask;
    long length = ((isPacked ? (long) (to - from) * width : width) + 7) >>> 3;
    if (length > limit - position) {
      throw new BufferUnderflowException();
    }
    position += (int) length;
    return true;
  }

  int repeated() {
    return content;
  }

  /** The packed bits from this one on, of which at least 56 are there. */
  long bitsAt(long bit) {
    return word(content + (int) (bit >>> 3)) >>> (bit & 7);
  }

  /** A packed number, by its place among all the numbers. */
  int numberAt(int place) {
    return (int) bitsAt((long) (place - from) * width) & mask;
  }

  private long word(int at) {
    return at <= bytes.length - Long.BYTES
        ? Swar.word(bytes, at)
        : Swar.word(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
  }

  /** Puts the packed numbers in an array, from this place on. */
  void unpack(int[] into, int at) {
    int size = to - from;
    int done = 0;
    // Eight numbers take `width` bytes, and four of them fit in a word.
    for (int start = content; width <= 16 && done + 8 <= size; done += 8, start += width) {
      unpackFour(word(start), into, at + done);
      unpackFour(word(start + width / 2) >>> (4 * (width & 1)), into, at + done + 4);
    }
    for (; done < size; done++) {
      into[at + done] = numberAt(from + done);
    }
  }

  private void unpackFour(long word, int[] into, int at) {
    into[at + 3] = (int) (word >>> (3 * width)) & mask;
    into[at + 2] = (int) (word >>> (2 * width)) & mask;
    into[at + 1] = (int) (word >>> width) & mask;
    into[at] = (int) word & mask;
  }
}
