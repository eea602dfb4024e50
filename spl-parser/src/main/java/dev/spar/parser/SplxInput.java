package dev.spar.parser;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one block of a {@code .splx} file. No count is believed beyond the bytes that are there.
 */
final class SplxInput {
  private final ByteBuffer bytes;

  SplxInput(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  static ScriptFormatException damaged(String detail) {
    return new ScriptFormatException("the script file is damaged: " + detail);
  }

  int remaining() {
    return bytes.remaining();
  }

  byte i8() {
    return holding(Byte.BYTES).get();
  }

  int u8() {
    return Byte.toUnsignedInt(i8());
  }

  short i16() {
    return holding(Short.BYTES).getShort();
  }

  int i32() {
    return holding(Integer.BYTES).getInt();
  }

  long i64() {
    return holding(Long.BYTES).getLong();
  }

  /** The content of the next block; empty if the block is absent. */
  SplxInput block() {
    int count = i32();
    return take(count == -1 ? 0 : count);
  }

  byte[] rest() {
    byte[] rest = new byte[remaining()];
    bytes.get(rest);
    return rest;
  }

  @Nullable String string() {
    int count = i32();
    return count == -1 ? null : take(count).modifiedUtf8();
  }

  String shortString() {
    return take(Short.toUnsignedInt(i16())).modifiedUtf8();
  }

  /** The JDK's reader of this coding stops at 65,535 bytes, which a cell may exceed. */
  private String modifiedUtf8() {
    StringBuilder text = new StringBuilder(remaining());
    while (remaining() > 0) {
      int first = u8();
      if (first < 0x80) {
        text.append((char) first);
      } else if (first >> 5 == 0b110) {
        text.append((char) (((first & 0x1F) << 6) | followingBits()));
      } else if (first >> 4 == 0b1110) {
        text.append((char) (((first & 0x0F) << 12) | (followingBits() << 6) | followingBits()));
      } else {
        throw badText();
      }
    }
    return text.toString();
  }

  private int followingBits() {
    int next = remaining() > 0 ? u8() : 0;
    if (next >> 6 != 0b10) {
      throw badText();
    }
    return next & 0x3F;
  }

  private static ScriptFormatException badText() {
    return damaged("a text holds bytes that are not characters");
  }

  private SplxInput take(int count) {
    int start = holding(count).position();
    bytes.position(start + count);
    return new SplxInput(bytes.slice(start, count));
  }

  private ByteBuffer holding(int count) {
    if (count < 0 || count > remaining()) {
      throw damaged("it is cut short, or a length in it is wrong");
    }
    return bytes;
  }
}
