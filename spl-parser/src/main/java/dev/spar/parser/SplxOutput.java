package dev.spar.parser;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Builds one block of a {@code .splx} file. */
final class SplxOutput {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  SplxOutput u8(int value) {
    bytes.write(value);
    return this;
  }

  SplxOutput i16(int value) {
    return u8(value >> 8).u8(value);
  }

  SplxOutput i32(int value) {
    return i16(value >> 16).i16(value);
  }

  SplxOutput i64(long value) {
    return i32((int) (value >> 32)).i32((int) value);
  }

  SplxOutput absent() {
    return i32(-1);
  }

  SplxOutput block(byte[] content) {
    i32(content.length);
    return raw(content);
  }

  SplxOutput block(SplxOutput content) {
    return block(content.toBytes());
  }

  SplxOutput raw(byte[] content) {
    bytes.writeBytes(content);
    return this;
  }

  SplxOutput string(@Nullable String text) {
    return text == null ? absent() : block(modifiedUtf8(text));
  }

  byte[] toBytes() {
    return bytes.toByteArray();
  }

  static byte[] modifiedUtf8(String text) {
    SplxOutput out = new SplxOutput();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > 0 && c < 0x80) {
        out.u8(c);
      } else if (c < 0x800) {
        out.u8(0xC0 | (c >> 6)).u8(0x80 | (c & 0x3F));
      } else {
        out.u8(0xE0 | (c >> 12)).u8(0x80 | ((c >> 6) & 0x3F)).u8(0x80 | (c & 0x3F));
      }
    }
    return out.toBytes();
  }
}
