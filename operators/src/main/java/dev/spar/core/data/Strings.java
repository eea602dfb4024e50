package dev.spar.core.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Strings as valid UTF-8, end to end. Immutable; a {@link StringsBuilder} makes one. */
public final class Strings implements Pool {
  private final byte[] bytes;
  private final int[] offsets;
  private final int size;

  /** 1 if all is ASCII, -1 if not, and 0 until that is asked. */
  private int ascii;

  private final @Nullable String @Nullable [] decoded;

  /**
   * Takes over the arrays.
   *
   * @param offsets where each string starts, then where the last one ends
   * @param dictionary whether the strings all differ, and are few beside the rows that use them
   */
  public Strings(byte[] bytes, int[] offsets, int size, boolean dictionary) {
    this.bytes = bytes;
    this.offsets = offsets;
    this.size = size;
    this.decoded = dictionary ? new String[size] : null;
  }

  /** Whether equal strings have equal codes. */
  public boolean isDictionary() {
    return decoded != null;
  }

  /** For reading only. */
  public byte[] bytes() {
    return bytes;
  }

  public int start(int code) {
    return offsets[code];
  }

  public int end(int code) {
    return offsets[code + 1];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String value(int code) {
    String text = decoded == null ? null : decoded[code];
    if (text == null) {
      text = new String(bytes, start(code), end(code) - start(code), UTF_8);
      if (decoded != null) {
        decoded[code] = text;
      }
    }
    return text;
  }

  /**
   * The code of a string in a dictionary; if it is not there, a number that no code or null has.
   */
  public int codeOf(String text) {
    int code = 0;
    while (code < size && !value(code).equals(text)) {
      code++;
    }
    return code;
  }

  public Utf8 utf8(int code) {
    int start = offsets[code];
    return new Utf8(bytes, start, offsets[code + 1] - start, isAscii());
  }

  public boolean isAscii() {
    return (ascii == 0 ? checkAscii() : ascii) > 0;
  }

  /** Threads that race find the same. */
  private int checkAscii() {
    int found = Utf8.isAscii(bytes, 0, offsets[size]) ? 1 : -1;
    ascii = found;
    return found;
  }

  public boolean matches(int code, byte[] utf8) {
    return Utf8.same(bytes, start(code), end(code), utf8, 0, utf8.length);
  }

  /** Brings some strings into the cache together. What it reads goes into {@code scratch}. */
  public void touch(int[] codes, int from, int to, int[] scratch, int at) {
    for (int i = from; i < to && bytes.length > 0; i++) {
      scratch[at + i - from] = bytes[Math.min(bytes.length - 1, offsets[Math.max(0, codes[i])])];
    }
  }

  /** Whether two of its strings are equal. */
  public boolean same(int a, int b) {
    return a == b || (decoded == null && same(a, this, b));
  }

  /** Whether one of its strings equals one of another pool. */
  public boolean same(int code, Strings other, int otherCode) {
    return Utf8.same(
        bytes, start(code), end(code), other.bytes, other.start(otherCode), other.end(otherCode));
  }

  /** Has the sign of {@link String#compareTo}, for one of its strings and one of another pool. */
  public int compare(int code, Strings other, int otherCode) {
    int start = start(code);
    int from = other.start(otherCode);
    int length = end(code) - start;
    int otherLength = other.end(otherCode) - from;
    int at = Utf8.mismatch(bytes, start, other.bytes, from, Math.min(length, otherLength));
    return at < 0
        ? length - otherLength
        : Utf8.inUtf16Order(bytes[start + at]) - Utf8.inUtf16Order(other.bytes[from + at]);
  }

  @Override
  public Type valueType() {
    return Type.STRING;
  }

  long bytesHeld() {
    return bytes.length + 4L * offsets.length;
  }
}
