package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Swar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/** Byte-order marks, compression and strict conversion between bytes and text. */
public final class Encodings {
  static final int LONGEST_MARK = 3;

  /** The charset of some bytes, and the length of the mark in front of the text. */
  record Start(Charset charset, int markLength) {}

  private Encodings() {}

  static Start start(byte[] head, Charset otherwise) {
    int pair = head.length < 2 ? 0 : (head[0] & 0xFF) << 8 | (head[1] & 0xFF);
    if (pair == 0xFEFF || pair == 0xFFFE) {
      return new Start(pair == 0xFEFF ? UTF_16BE : UTF_16LE, 2);
    }
    boolean utf8 = pair == 0xEFBB && head.length > 2 && head[2] == (byte) 0xBF;
    return utf8 ? new Start(UTF_8, 3) : new Start(otherwise, 0);
  }

  /** The file's bytes, expanded if they are compressed. */
  static InputStream open(DataFile file) throws IOException {
    return file.isCompressed() ? BoundedGzip.open(file) : file.open();
  }

  /** The text, or null if the bytes are not text in the charset. */
  public static @Nullable String decode(byte[] bytes, int from, int to, Charset charset) {
    // The lenient decoder is much the faster, and leaves a replacement character where it failed.
    String text = new String(bytes, from, to - from, charset);
    boolean valid = text.indexOf('\uFFFD') < 0 || firstUndecodable(bytes, from, to, charset) < 0;
    return valid ? text : null;
  }

  /** The place of the first byte that is not text, or -1. */
  public static int firstUndecodable(byte[] bytes, int from, int to, Charset charset) {
    ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
    CharBuffer out = CharBuffer.allocate(Math.min(8192, to - from + 2));
    CharsetDecoder decoder = charset.newDecoder();
    CoderResult result;
    do {
      result = decoder.decode(in, out.clear(), true);
    } while (result.isOverflow());
    return result.isError() ? in.position() : -1;
  }

  static byte[] encode(String text, Charset charset) throws CharacterCodingException {
    if (charset.equals(UTF_8)) {
      byte[] bytes = text.getBytes(UTF_8);
      if (Swar.indexOf(bytes, 0, bytes.length, '?') == bytes.length) {
        return bytes; // Nothing was replaced.
      }
    }
    ByteBuffer encoded = charset.newEncoder().encode(CharBuffer.wrap(text));
    byte[] bytes = new byte[encoded.remaining()];
    encoded.get(bytes);
    return bytes;
  }
}
