package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.ByteOutput;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** The mixture of runs and packed bits in which levels and dictionary codes are stored. */
final class Hybrid {
  /** A shorter run saves little, and slows the reader down. */
  private static final int SHORTEST_RUN = 32;

  private Hybrid() {}

  /** The bits that numbers up to this one need. */
  static int width(int largest) {
    return 32 - Integer.numberOfLeadingZeros(largest);
  }

  /** Whether the first {@code count} numbers are one run of this value. Moves nothing. */
  static boolean isRunOf(ByteBuffer in, int value, int count) {
    ByteBuffer ahead = in.duplicate();
    long header = count == 0 ? 1 : readVarint(ahead);
    return (header & 1) == 0 && header >>> 1 >= count && (ahead.get() & 0xFF) == value;
  }

  static int[] decode(ByteBuffer in, int width, int count) {
    return decode(in, width, count, new int[count]);
  }

  static int[] decode(ByteBuffer in, int width, int count, int[] values) {
    Objects.checkIndex(width, 33);
    for (int at = 0; at < count; ) {
      long header = readVarint(in);
      if ((header & 1) == 0) {
        int end = (int) Math.min(count, at + (header >>> 1));
        int value = 0;
        for (int bits = 0; bits < width; bits += 8) {
          value |= (in.get() & 0xFF) << bits;
        }
        Arrays.fill(values, at, end, value);
        at = end;
      } else {
        int length = (int) Math.min(count - at, 8 * (header >>> 1));
        int start = in.position();
        in.position(Math.toIntExact(start + ((long) length * width + 7) / 8));
        unpack(in.array(), in.arrayOffset() + start, width, values, at, length);
        at += length;
      }
    }
    return values;
  }

  private static void unpack(byte[] bytes, int start, int width, int[] into, int at, int count) {
    long[] words = new long[(int) (((long) count * width) >>> 6) + 2];
    int end = Math.addExact(start, Long.BYTES * words.length);
    ByteBuffer packed =
        end <= bytes.length
            ? ByteBuffer.wrap(bytes, start, end - start)
            : ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, end));
    packed.order(LITTLE_ENDIAN).asLongBuffer().get(words);
    int mask = (int) ((1L << width) - 1);
    int done = 0;
    long bit = 0;
    for (; width <= 16 && done + 4 <= count; done += 4, bit += 4L * width) {
      long four = bitsAt(words, bit);
      into[at + done] = (int) four & mask;
      into[at + done + 1] = (int) (four >>> width) & mask;
      into[at + done + 2] = (int) (four >>> (2 * width)) & mask;
      into[at + done + 3] = (int) (four >>> (3 * width)) & mask;
    }
    for (; done < count; done++, bit += width) {
      into[at + done] = (int) bitsAt(words, bit) & mask;
    }
  }

  /** The 64 bits from this one on. */
  private static long bitsAt(long[] words, long bit) {
    int word = (int) (bit >>> 6);
    return (words[word] >>> bit) | (words[word + 1] << 1 << ~bit);
  }

  static long readVarint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = in.get();
      value |= (next & 127L) << Objects.checkIndex(shift, 35);
      if (next >= 0) {
        return value;
      }
    }
  }

  static void encode(int[] values, int from, int to, int width, ByteOutput out) {
    int unwritten = from;
    for (int at = from; at < to; ) {
      int end = at + 1;
      while (end < to && values[end] == values[at]) {
        end++;
      }
      if (end - at >= SHORTEST_RUN || (end == to && at == unwritten)) {
        pack(values, unwritten, at, width, out);
        writeVarint((end - at) << 1, out);
        out.writeLittleEndian(values[at], (width + 7) / 8);
        unwritten = end;
        at = end;
      } else {
        at += 8;
      }
    }
    pack(values, unwritten, to, width, out);
  }

  private static void pack(int[] values, int from, int to, int width, ByteOutput out) {
    if (from == to) {
      return;
    }
    int groups = (to - from + 7) / 8;
    writeVarint((groups << 1) | 1, out);
    int at = out.extend((long) groups * width);
    byte[] bytes = out.array();
    long pending = 0;
    int bits = 0;
    for (int i = from; i < from + 8 * groups; i++) {
      pending |= (long) (i < to ? values[i] : 0) << bits;
      for (bits += width; bits >= 8; bits -= 8, pending >>>= 8) {
        bytes[at++] = (byte) pending;
      }
    }
  }

  private static void writeVarint(int value, ByteOutput out) {
    int rest = value;
    for (; rest >= 128; rest >>>= 7) {
      out.write(rest | 128);
    }
    out.write(rest);
  }
}
