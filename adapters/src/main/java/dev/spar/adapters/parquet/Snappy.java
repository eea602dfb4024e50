package dev.spar.adapters.parquet;

import dev.spar.core.data.Swar;
import java.util.Objects;

/**
 * Expands a Snappy block. A third of the time of a query on Parquet goes here, and a column of
 * numbers is nearly all pairs of a short literal and a short copy. Taking such a pair in one round
 * makes this faster on them than aircompressor or the C library.
 */
final class Snappy {
  private static final int LITERAL = 0;
  private static final int NEAR_COPY = 1;
  private static final int COPY = 2;
  private static final int LONGEST_COPY = 64;

  /** The quick loop reads and writes whole words, up to this far past its place. */
  private static final int MARGIN = LONGEST_COPY + Long.BYTES;

  /** The bits that are clear in the tag of a literal of up to four bytes. */
  private static final int SHORT_LITERAL = 0xF3;

  /**
   * By a copy's tag: its length, the high bits of a near distance, and from bit 16 the mask of the
   * distance's bytes. The two kinds of copy alternate at random, so a branch would be mispredicted.
   */
  private static final int[] COPIES = copiesUpTo(LONGEST_COPY);

  private static final int[] SHORT_COPIES = copiesUpTo(Long.BYTES);

  /**
   * A literal's tag holds lengths up to this. Beyond it, it counts the bytes that hold the length.
   */
  private static final int LONGEST_IN_TAG = 60;

  private final byte[] in;
  private final int inEnd;
  private final byte[] out;
  private final int outEnd;
  private int read;
  private int written;

  private Snappy(byte[] in, int from, int length, byte[] out, int size) {
    this.in = in;
    this.read = from;
    this.inEnd = from + length;
    this.out = out;
    this.outEnd = size;
  }

  /**
   * Gives how many bytes it wrote, at most {@code size}.
   *
   * @throws IndexOutOfBoundsException if the block is damaged
   */
  static int expand(byte[] in, int from, int length, byte[] out, int size) {
    Snappy block = new Snappy(in, from, length, out, size);
    // The block starts with its length, which the page's header has too.
    while (block.number(1) >= 128) {}
    while (block.read < block.inEnd) {
      block.commonElements();
      block.anyElement();
    }
    return block.written;
  }

  /** Any other tag has 0, so that its distance comes to 0. */
  private static int[] copiesUpTo(int longest) {
    int[] copies = new int[256];
    for (int tag = 0; tag < copies.length; tag++) {
      int copy =
          switch (tag & 3) {
            case NEAR_COPY -> (4 + ((tag >>> 2) & 7)) | (tag >>> 5) << 8 | 0xFF << 16;
            case COPY -> ((tag >>> 2) + 1) | 0xFFFF << 16;
            default -> 0;
          };
      copies[tag] = (copy & 0xFF) <= longest ? copy : 0;
    }
    return copies;
  }

  private static int distance(int element, int copy) {
    return ((element >>> 8) & (copy >>> 16)) | (copy & 0x700);
  }

  /** Stops near an end, at a longer literal, or at a copy from less than a word away. */
  private void commonElements() {
    byte[] from = in;
    byte[] to = out;
    int at = read;
    int end = written;
    for (int lastIn = inEnd - MARGIN, lastOut = outEnd - MARGIN; at < lastIn && end < lastOut; ) {
      long word = Swar.word(from, at);
      int element = (int) word;
      if ((element & SHORT_LITERAL) == 0) {
        int length = ((element & 0xFF) >>> 2) + 1;
        Swar.put(to, end, word >>> 8);
        end += length;
        at += length + 1;
        // A shift uses the low six bits of its count, and here those are the literal's bits less 8.
        element = (int) (word >>> 16 >>> (element << 1));
        int copy = SHORT_COPIES[element & 0xFF];
        int distance = distance(element, copy);
        if (distance >= Long.BYTES) {
          Swar.put(to, end, Swar.word(to, end - distance));
          end += copy & 0xFF;
          at += 1 + (element & 3);
          continue;
        }
      }
      int copy = COPIES[element & 0xFF];
      int distance = distance(element, copy);
      if (distance < Long.BYTES) {
        break;
      }
      // Writing too much costs less than a loop whose end is mispredicted.
      long first = Swar.word(to, end - distance);
      Swar.put(to, end, first);
      if (distance == Long.BYTES) {
        for (int i = Long.BYTES; i < LONGEST_COPY; i += Long.BYTES) {
          Swar.put(to, end + i, first);
        }
      } else {
        Swar.put(to, end + Long.BYTES, Swar.word(to, end + Long.BYTES - distance));
        for (int i = 2 * Long.BYTES; i < (copy & 0xFF); i += Long.BYTES) {
          Swar.put(to, end + i, Swar.word(to, end + i - distance));
        }
      }
      end += copy & 0xFF;
      at += 1 + (element & 3);
    }
    read = at;
    written = end;
  }

  private void anyElement() {
    int tag = number(1);
    int length = (tag >>> 2) + 1;
    switch (tag & 3) {
      case LITERAL ->
          literal(length > LONGEST_IN_TAG ? number(length - LONGEST_IN_TAG) + 1 : length);
      case NEAR_COPY -> copy((tag >>> 5) << 8 | number(1), 4 + ((tag >>> 2) & 7));
      case COPY -> copy(number(2), length);
      default -> copy(number(4), length);
    }
  }

  private void literal(int length) {
    Objects.checkFromIndexSize(read, length, inEnd);
    Objects.checkFromIndexSize(written, length, outEnd);
    System.arraycopy(in, read, out, written, length);
    read += length;
    written += length;
  }

  /** A copy may overlap what it writes, and then repeats it. */
  private void copy(int distance, int length) {
    Objects.checkIndex(distance - 1, written);
    Objects.checkFromIndexSize(written, length, outEnd);
    int end = written + length;
    if (distance >= Long.BYTES && end < outEnd - Long.BYTES) {
      for (int at = written; at < end; at += Long.BYTES) {
        Swar.put(out, at, Swar.word(out, at - distance));
      }
    } else {
      for (int at = written; at < end; at++) {
        out[at] = out[at - distance];
      }
    }
    written = end;
  }

  /** The next few bytes, the lowest first. */
  private int number(int bytes) {
    int value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (in[Objects.checkIndex(read++, inEnd)] & 0xFF) << (8 * i);
    }
    return value;
  }
}
