package dev.spar.adapters.btx;

import dev.spar.adapters.binary.ByteOutput;
import org.jspecify.annotations.Nullable;

/** Java's modified UTF-8, of any length: the JDK's own coder stops at 65,535 bytes. */
final class ModifiedUtf8 {
  private ModifiedUtf8() {}

  static byte[] encode(String text) {
    ByteOutput out = new ByteOutput(text.length());
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit > 0 && unit < 0x80) {
        out.write(unit);
      } else if (unit < 0x800) {
        out.write(0xC0 | unit >> 6);
        out.write(0x80 | (unit & 63));
      } else {
        out.write(0xE0 | unit >> 12);
        out.write(0x80 | (unit >> 6 & 63));
        out.write(0x80 | (unit & 63));
      }
    }
    return out.toArray();
  }

  /** Null if the bytes are malformed. */
  static @Nullable String decode(byte[] bytes, int from, int to) {
    StringBuilder text = new StringBuilder(to - from);
    for (int at = from; at < to; ) {
      int first = bytes[at++] & 0xFF;
      int more = first < 0x80 ? 0 : first >> 5 == 0b110 ? 1 : first >> 4 == 0b1110 ? 2 : -1;
      if (more < 0 || more > to - at) {
        return null;
      }
      int unit = more == 0 ? first : first & 63 >> more;
      for (; more > 0; more--) {
        if ((bytes[at] & 0xC0) != 0x80) {
          return null;
        }
        unit = unit << 6 | (bytes[at++] & 63);
      }
      text.append((char) unit);
    }
    return text.toString();
  }
}
