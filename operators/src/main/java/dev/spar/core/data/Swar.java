package dev.spar.core.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at once. The first byte of a word is its lowest. */
public final class Swar {
  public static final long ONES = 0x0101010101010101L;
  public static final long HIGH_BITS = 0x8080808080808080L;
  public static final long LOW_BITS = ~HIGH_BITS;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final VarHandle HALF_WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Swar() {}

  public static int halfWord(byte[] bytes, int at) {
    return (int) HALF_WORDS.get(bytes, at);
  }

  public static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** Fewer than eight bytes as one word. */
  public static long part(byte[] bytes, int from, int to) {
    if (from <= bytes.length - Long.BYTES) {
      return word(bytes, from) & ((1L << (Byte.SIZE * (to - from))) - 1);
    }
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  public static void put(byte[] bytes, int at, long word) {
    WORDS.set(bytes, at, word);
  }

  /** The high bit of each byte that has this value. */
  public static long matches(long word, int value) {
    long differences = word ^ ((value & 0xFF) * ONES);
    return ~(((differences & LOW_BITS) + LOW_BITS) | differences) & HIGH_BITS;
  }

  /** The high bits of the bytes, which must be the only ones set, as the eight lowest bits. */
  public static long gather(long matches) {
    return (matches * 0x0002040810204081L) >>> 56;
  }

  /** The index of the first byte whose high bit is set, or 8. */
  public static int first(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }

  /** The first place of an ASCII character in a range, or the range's end. */
  public static int indexOf(byte[] bytes, int from, int to, int character) {
    int at = from;
    for (; at + 8 <= to; at += 8) {
      long found = matches(word(bytes, at), character);
      if (found != 0) {
        return at + first(found);
      }
    }
    while (at < to && bytes[at] != character) {
      at++;
    }
    return at;
  }
}
