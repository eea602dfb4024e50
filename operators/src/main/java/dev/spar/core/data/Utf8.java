package dev.spar.core.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A string as a column holds it. Kernels prefer a function's overload that takes this, which spares
 * them making a Java string. An overload may also return one.
 */
public record Utf8(byte[] bytes, int start, int length, boolean isAscii) {

  private static final long MIX = 0x9E3779B97F4A7C15L;

  /** What the encoder writes for a character that it cannot. */
  private static final Utf8 REPLACEMENT = new Utf8(new byte[] {'?'}, 0, 1, true);

  /**
   * Fails for a string with half a surrogate pair, which a kernel then leaves to the row evaluator.
   */
  public static Utf8 of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    Utf8 encoded = new Utf8(bytes, 0, bytes.length, bytes.length == text.length());
    if (encoded.indexOf(REPLACEMENT) >= 0 && !encoded.string().equals(text)) {
      throw new IllegalArgumentException("half a surrogate pair");
    }
    return encoded;
  }

  public String string() {
    return new String(bytes, start, length, UTF_8);
  }

  /** The part between two indexes of bytes. */
  public Utf8 range(int from, int to) {
    return new Utf8(bytes, start + from, to - from, isAscii);
  }

  /** Its length in UTF-16 units. */
  public int units() {
    int units = isAscii ? length : 0;
    for (int at = 0; !isAscii && at < length; at++) {
      units += unitsStartingAt(at);
    }
    return units;
  }

  private int unitsStartingAt(int at) {
    int lead = bytes[start + at] & 0xFF;
    return (lead & 0xC0) == 0x80 ? 0 : lead >= 0xF0 ? 2 : 1;
  }

  /** The part between two indexes of UTF-16 units. It fails as {@link #of} does. */
  public Utf8 substring(int from, int to) {
    return range(isAscii ? from : byteIndex(from), isAscii ? to : byteIndex(to));
  }

  private int byteIndex(int unit) {
    int at = 0;
    int left = unit;
    for (; at < length && (left > 0 || unitsStartingAt(at) == 0); at++) {
      left -= unitsStartingAt(at);
    }
    if (left != 0) {
      throw new IllegalArgumentException("half a surrogate pair");
    }
    return at;
  }

  /** The index of the byte at which a part first occurs, or -1. */
  public int indexOf(Utf8 part) {
    byte[] wanted =
        part.length == part.bytes.length
            ? part.bytes
            : Arrays.copyOfRange(part.bytes, part.start, part.start + part.length);
    int end = endOfFirst(bytes, start, start + length, wanted);
    return end < 0 ? -1 : end - start - part.length;
  }

  /** The first seven bytes of an ASCII string as a number that sorts as it does; else -1. */
  public static long head(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    boolean ascii = text.chars().allMatch(c -> c < 128);
    return ascii ? head(Arrays.copyOf(bytes, Long.BYTES), 0, bytes.length) : -1;
  }

  private static long head(byte[] bytes, int start, int length) {
    long kept = (1L << (Byte.SIZE * Math.min(length, Long.BYTES - 1))) - 1;
    return Long.reverseBytes(Swar.word(bytes, start) & kept) >>> Byte.SIZE;
  }

  /** Has the sign of {@link String#compareTo}. The other's {@link #head} mostly settles it. */
  public long compareTo(String other, long otherHead) {
    long difference =
        otherHead < 0 || start > bytes.length - Long.BYTES
            ? 0
            : head(bytes, start, length) - otherHead;
    return difference != 0 ? difference : compareTo(other);
  }

  /** As {@link String#compareTo}, without decoding while it is ASCII. */
  public int compareTo(String other) {
    for (int i = 0; i < length && i < other.length(); i++) {
      int difference = bytes[start + i] - other.charAt(i);
      if (difference != 0) {
        return bytes[start + i] < 0 ? string().compareTo(other) : difference;
      }
    }
    return length - other.length();
  }

  /** With every occurrence of a part, which is not empty, replaced. */
  public Utf8 replace(Utf8 part, Utf8 replacement) {
    if (part.length == 1 && replacement.length == 0) {
      return without(part.bytes[part.start]);
    }
    int at = indexOf(part);
    if (at < 0) {
      return this;
    }
    byte[] result = new byte[Math.addExact(length, Math.multiplyExact(2, replacement.length))];
    int size = 0;
    for (Utf8 rest = this; ; at = rest.indexOf(part)) {
      int kept = at < 0 ? rest.length : at;
      int needed = Math.addExact(size + kept, replacement.length);
      result =
          needed <= result.length ? result : Arrays.copyOf(result, Math.multiplyExact(2, needed));
      System.arraycopy(bytes, rest.start, result, size, kept);
      if (at < 0) {
        return new Utf8(result, 0, size + kept, isAscii && replacement.isAscii);
      }
      System.arraycopy(
          replacement.bytes, replacement.start, result, size + kept, replacement.length);
      size = needed;
      rest = rest.range(at + part.length, rest.length);
    }
  }

  public boolean matches(byte[] other) {
    return length == other.length && hasAt(bytes, start, other);
  }

  /** As {@link String#trim}. */
  public Utf8 trimmed() {
    int from = 0;
    int to = length;
    while (from < to && (bytes[start + from] & 0xFF) <= ' ') {
      from++;
    }
    while (from < to && (bytes[start + to - 1] & 0xFF) <= ' ') {
      to--;
    }
    return range(from, to);
  }

  /** With the case of the 26 ASCII letters from {@code first} on flipped. */
  public Utf8 flipCase(char first) {
    byte[] flipped = new byte[Math.addExact(length, Long.BYTES - 1) & -Long.BYTES];
    int i = 0;
    for (; i < length && start + i <= bytes.length - Long.BYTES; i += Long.BYTES) {
      long word = Swar.word(bytes, start + i);
      long low = word & Swar.LOW_BITS;
      long letters =
          (low + (128 - first) * Swar.ONES) & ~(low + (128 - 26 - first) * Swar.ONES) & ~word;
      Swar.put(flipped, i, word ^ (letters & Swar.HIGH_BITS) >>> 2);
    }
    for (; i < length; i++) {
      int letter = bytes[start + i] - first;
      flipped[i] = (byte) (bytes[start + i] ^ ((~letter & (letter - 26)) >>> 31 << 5));
    }
    return new Utf8(flipped, 0, length, isAscii);
  }

  /** The string without any of an ASCII character. */
  private Utf8 without(byte character) {
    byte[] kept = new byte[length];
    int count = 0;
    for (int i = start; i < start + length; i++) {
      kept[count] = bytes[i];
      count += Integer.signum((bytes[i] ^ character) & 0xFF);
    }
    return new Utf8(kept, 0, count, isAscii);
  }

  /**
   * A byte as a number that orders strings as Java does. UTF-16 puts U+E000 to U+FFFF after the
   * supplementary characters, so their lead bytes move up.
   */
  public static int inUtf16Order(byte utf8) {
    int value = utf8 & 0xFF;
    return (value & 0xFE) == 0xEE ? value + 0x10 : value;
  }

  /** Its high bits are the best. */
  public static long hash(byte[] bytes, int from, int to) {
    long hash = (to - from) * MIX;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = (hash ^ Swar.word(bytes, at)) * MIX;
      hash ^= hash >>> 29;
    }
    hash = (hash ^ Swar.part(bytes, at, to)) * MIX;
    return (hash ^ hash >>> 32) * MIX;
  }

  /** As {@link Arrays#equals}, which takes longer to get going than a short string lasts. */
  static boolean same(byte[] left, int start, int end, byte[] right, int from, int to) {
    return end - start == to - from && mismatch(left, start, right, from, to - from) < 0;
  }

  /** Likewise for {@link Arrays#mismatch}, of two ranges of one length. */
  static int mismatch(byte[] left, int start, byte[] right, int from, int length) {
    int i = 0;
    long difference = 0;
    for (; difference == 0 && i + Long.BYTES <= length; i += Long.BYTES) {
      difference = Swar.word(left, start + i) ^ Swar.word(right, from + i);
    }
    if (difference != 0) {
      return i - Long.BYTES + Swar.first(difference);
    }
    difference =
        Swar.part(left, start + i, start + length) ^ Swar.part(right, from + i, from + length);
    return difference == 0 ? -1 : i + Swar.first(difference);
  }

  public static boolean isAscii(byte[] bytes, int from, int to) {
    long seen = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      seen |= Swar.word(bytes, at);
    }
    for (; at < to; at++) {
      seen |= bytes[at];
    }
    return (seen & Swar.HIGH_BITS) == 0;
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
    int tail = part.length - 1;
    int at = from;
    // Few places have both the first and the last byte, so the inner branch is seldom mispredicted.
    for (; at <= last && at + tail <= bytes.length - Long.BYTES; at += Long.BYTES) {
      long found =
          Swar.matches(Swar.word(bytes, at), part[0])
              & Swar.matches(Swar.word(bytes, at + tail), part[tail]);
      for (; found != 0; found &= found - 1) {
        int place = at + Swar.first(found);
        if (place > last || tail <= 1 || hasAt(bytes, place, part)) {
          return place > last ? -1 : place + part.length;
        }
      }
    }
    while (at <= last && !hasAt(bytes, at, part)) {
      at++;
    }
    return at > last ? -1 : at + part.length;
  }
}
