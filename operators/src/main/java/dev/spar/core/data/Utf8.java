package dev.spar.core.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A string as a column holds it. Kernels prefer a function's overload that takes this, which spares
 * them making a Java string. Its indexes count bytes, which are characters if it is ASCII.
 */
public record Utf8(byte[] bytes, int start, int length, boolean isAscii) {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  public String substring(int from, int to) {
    return new String(bytes, start + from, to - from, UTF_8);
  }

  public String string() {
    return substring(0, length);
  }

  /** The string without any of an ASCII character. */
  public String without(byte character) {
    byte[] kept = new byte[length];
    int count = 0;
    for (int i = start; i < start + length; i++) {
      kept[count] = bytes[i];
      count += Integer.signum((bytes[i] ^ character) & 0xFF);
    }
    return new String(kept, 0, count, UTF_8);
  }

  public static boolean isAscii(byte[] bytes, int from, int to) {
    long seen = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      seen |= (long) WORD.get(bytes, at);
    }
    for (; at < to; at++) {
      seen |= bytes[at];
    }
    return (seen & ONES << 7) == 0;
  }

  /** Whether the part, which must fit there, is at this place. */
  public static boolean hasAt(byte[] bytes, int at, byte[] part) {
    for (int i = 0; i < part.length; i++) {
      if (bytes[at + i] != part[i]) {
        return false;
      }
    }
    return true;
  }

  /** Where the first occurrence of a part in a range ends, or -1. */
  public static int endOfFirst(byte[] bytes, int from, int to, byte[] part) {
    if (part.length == 0) {
      return from;
    }
    int last = to - part.length;
    long initials = (part[0] & 0xFF) * ONES;
    int at = from;
    while (at <= last && at + Long.BYTES <= bytes.length) {
      // The lowest set bit marks the first of eight bytes that the part could start at.
      long others = (long) WORD.get(bytes, at) ^ initials;
      long found = (others - ONES) & ~others & ONES << 7;
      at += Long.numberOfTrailingZeros(found) >>> 3;
      if (found != 0) {
        if (at > last || part.length == 1 || hasAt(bytes, at, part)) {
          return at > last ? -1 : at + part.length;
        }
        at++;
      }
    }
    while (at <= last && !hasAt(bytes, at, part)) {
      at++;
    }
    return at > last ? -1 : at + part.length;
  }
}
