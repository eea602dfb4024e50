package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.ByteOutput;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The mixture of runs and packed bits in which levels and dictionary codes are stored. */
final class RleBitPacked {
  /** A shorter run saves little, and slows the reader down. */
  private static final int SHORTEST_RUN = 32;

  private RleBitPacked() {}

  /** The bits that numbers up to this one need. */
  static int width(int largest) {
    return 32 - Integer.numberOfLeadingZeros(largest);
  }

  static int[] decode(ByteBuffer in, int width, int count) {
    return decode(in, width, count, new int[count]);
  }

  private static int[] decode(ByteBuffer in, int width, int count, int[] values) {
    for (EncodedRuns runs = new EncodedRuns(in, width, count); runs.next(); ) {
      if (runs.isPacked) {
        runs.unpack(values, runs.from);
      } else {
        Arrays.fill(values, runs.from, runs.to, runs.repeated());
      }
    }
    return values;
  }

  /** Numbers of one bit each, as the bits of words. */
  static long[] bitmap(ByteBuffer in, int count) {
    long[] bits = new long[(count >>> 6) + 2];
    for (EncodedRuns runs = new EncodedRuns(in, 1, count); runs.next(); ) {
      for (int at = runs.from; at < runs.to; at += Long.SIZE) {
        long piece = runs.isPacked ? runs.bitsAt(at - runs.from) : -runs.repeated();
        piece &= -1L >>> -Math.min(runs.to - at, Long.SIZE);
        bits[at >>> 6] |= piece << at;
        bits[(at >>> 6) + 1] |= piece >>> 1 >>> ~at;
      }
    }
    return bits;
  }

  /**
   * Just the numbers at some ascending places, or all for null.
   *
   * @param values has room for all {@code count}
   */
  static void decodeAt(ByteBuffer in, int width, int count, int @Nullable [] places, int[] values) {
    if (places == null) {
      decode(in, width, count, values);
      return;
    }
    EncodedRuns runs = new EncodedRuns(in, width, count);
    for (int found = 0; found < places.length && runs.next(); ) {
      for (int end = runs.to; found < places.length && places[found] < end; found++) {
        values[found] = runs.isPacked ? runs.numberAt(places[found]) : runs.repeated();
      }
    }
  }

  /**
   * Finds the places of the numbers that pass, and says how many there are. A run is tested once.
   *
   * @param passes 1 or 0 for each number, from its second place on
   * @param places has room for all {@code count}
   */
  static int passing(ByteBuffer in, int width, int count, byte[] passes, int[] places) {
    int found = 0;
    for (EncodedRuns runs = new EncodedRuns(in, width, count); runs.next(); ) {
      int end = runs.to;
      if (runs.isPacked) {
        // The numbers go where their places will, and none is overwritten before it is read.
        int shift = found - runs.from;
        runs.unpack(places, found);
        for (int place = runs.from; place < end; place++) {
          int number = places[place + shift];
          places[found] = place;
          found += passes[number + 1];
        }
      } else if (passes[runs.repeated() + 1] != 0) {
        for (int place = runs.from; place < end; place++) {
          places[found++] = place;
        }
      }
    }
    return found;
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
