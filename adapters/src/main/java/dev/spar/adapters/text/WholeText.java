package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Texts;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads and writes a file as one string, or as lines that are not split. */
public final class WholeText {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 16;

  private WholeText() {}

  /** The stored bytes from one position to another, both included, as far as there are any. */
  public static byte[] bytes(DataFile file, long first, long last) {
    try (InputStream in = file.open()) {
      return range(file, in, first, last);
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  private static byte[] range(DataFile file, InputStream in, long first, long last)
      throws IOException {
    long wanted = last < first ? 0 : Math.min(last - first, LONGEST_ARRAY) + 1;
    long expected = Math.max(0, Math.min(wanted, file.estimatedBytes() - first));
    requireRoom(file, expected);
    try {
      in.skipNBytes(first);
    } catch (EOFException pastTheEnd) {
      return new byte[0];
    }
    byte[] bytes = new byte[(int) expected];
    int length = in.readNBytes(bytes, 0, bytes.length);
    while (length == bytes.length && length < wanted) { // It is compressed, remote or growing.
      int next = in.read();
      if (next < 0) {
        break;
      }
      requireRoom(file, length + 1L);
      bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, 2L * length + 8192));
      bytes[length++] = (byte) next;
      length += in.readNBytes(bytes, length, bytes.length - length);
    }
    return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
  }

  private static void requireRoom(DataFile file, long bytes) {
    if (bytes > LONGEST_ARRAY) {
      throw new SplException(
              ErrorCode.LIMIT, file.name() + " is over 2 GB, too large for one value")
          .hint("Read it with a cursor.");
    }
    file.job().memory().requireRoomFor(bytes);
  }

  public static String read(DataFile file) {
    return read(file, 0, Long.MAX_VALUE);
  }

  /** The text of the bytes from one position to another, both included. */
  public static String read(DataFile file, long first, long last) {
    byte[] bytes;
    try (InputStream in = Encodings.open(file)) {
      bytes = range(file, in, first, last);
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
    Encodings.Start start = Encodings.start(first == 0 ? bytes : new byte[0], file.charset());
    String text = Encodings.decode(bytes, start.markLength(), bytes.length, start.charset());
    if (text == null) {
      int bad =
          Encodings.firstUndecodable(bytes, start.markLength(), bytes.length, start.charset());
      long line = (new String(bytes, 0, bad, start.charset()) + ".").lines().count();
      throw file.undecodable(file.name() + (first == 0 ? ", line " + line : ""), null);
    }
    return text;
  }

  /** Writes each member as a line; null is an empty one. */
  public static void write(DataFile file, Seq lines, boolean appends, boolean crlf) {
    String lineEnd = TextStyle.plain(false, false, crlf).lineEnd();
    try (TextOutput output = new TextOutput(file, appends, lineEnd)) {
      int batchRows = file.job().settings().batchRows();
      for (int from = 0; from < lines.size(); from += batchRows) {
        List<String> batch = new ArrayList<>();
        for (Object line : lines.slice(from, Math.min(lines.size(), from + batchRows))) {
          batch.add(line == null ? "" : Texts.exact(line));
        }
        byte[] utf8 = TextOutput.utf8(String.join(lineEnd, batch));
        output.add(output.encode(utf8, utf8.length));
      }
      output.commit();
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }
}
