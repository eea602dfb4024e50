package dev.spar.core.value;

/** What is trimmed from the values of a file: control characters, spaces and no-break spaces. */
public final class Spaces {
  private Spaces() {}

  public static boolean isSpace(char character) {
    return character <= ' '
        || character == '\u00a0'
        || character == '\u2007'
        || character == '\u202f';
  }

  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** The bytes of the space that starts a range of UTF-8; 0 if none does. */
  public static int atStart(byte[] utf8, int start, int end) {
    if (start >= end || utf8[start] >= 0) {
      return start < end && utf8[start] <= ' ' ? 1 : 0;
    } else if (utf8[start] == (byte) 0xC2) {
      return end - start >= 2 && utf8[start + 1] == (byte) 0xA0 ? 2 : 0;
    }
    boolean isNarrow =
        utf8[start] == (byte) 0xE2
            && end - start >= 3
            && utf8[start + 1] == (byte) 0x80
            && (utf8[start + 2] == (byte) 0x87 || utf8[start + 2] == (byte) 0xAF);
    return isNarrow ? 3 : 0;
  }

  /** The bytes of the space that ends a range of UTF-8; 0 if none does. */
  public static int atEnd(byte[] utf8, int start, int end) {
    if (start >= end || utf8[end - 1] >= 0) {
      return start < end && utf8[end - 1] <= ' ' ? 1 : 0;
    }
    int length = utf8[end - 1] == (byte) 0xA0 ? 2 : 3;
    return end - start >= length && atStart(utf8, end - length, end) == length ? length : 0;
  }
}
