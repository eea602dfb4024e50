package dev.spar.adapters.json;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.text.TextBytes;
import dev.spar.adapters.text.TextOutput;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;

/** The two ends of a file that holds a JSON array, for adding to it without parsing its items. */
final class JsonArrayFile {
  private JsonArrayFile() {}

  /** The first byte that is not white space; negative if there is none, or no file. */
  static int firstMark(DataFile file) {
    if (file.estimatedBytes() == 0) {
      return -1;
    }
    try (TextBytes text = TextBytes.open(file)) {
      return byteAt(text, skipSpace(text, 0, 1));
    }
  }

  /**
   * Copies the array without its closing bracket, and tells whether it has items. If not, copies
   * nothing.
   */
  static boolean copyItems(DataFile file, TextOutput output) throws IOException {
    if (firstMark(file) < 0) {
      return false;
    }
    try (TextBytes text = TextBytes.open(file)) {
      long open = skipSpace(text, 0, 1);
      long close = skipSpace(text, text.size() - 1, -1);
      if (byteAt(text, open) != '[' || byteAt(text, close) != ']') {
        throw new SplException(
                ErrorCode.BAD_DATA,
                "cannot append to " + file.name() + ", which holds no JSON array")
            .hint("An object on each line belongs in a .jsonl file.");
      }
      long end = skipSpace(text, close - 1, -1) + 1;
      for (long at = 0; end > open + 1 && at < end; ) {
        file.job().checkCancelled();
        long to = Math.min(end, at + Thresholds.JSON_MORSEL_BYTES);
        while ((byteAt(text, to) & 0xC0) == 0x80) { // A block must not end inside a character.
          to++;
        }
        byte[] block = new byte[(int) (to - at)];
        text.read(at, block, 0, block.length);
        output.add(output.encode(block, block.length));
        at = to;
      }
      return end > open + 1;
    }
  }

  private static long skipSpace(TextBytes text, long from, int step) {
    long at = from;
    while (" \t\r\n".indexOf(byteAt(text, at)) >= 0) {
      at += step;
    }
    return at;
  }

  private static int byteAt(TextBytes text, long position) {
    if (position < 0 || text.clamp(position + 1) <= position) {
      return -1;
    }
    byte[] one = new byte[1];
    text.read(position, one, 0, 1);
    return one[0] & 0xFF;
  }
}
