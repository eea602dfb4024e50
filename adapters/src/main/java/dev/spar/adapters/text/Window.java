package dev.spar.adapters.text;

import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/** A stretch of text in memory, which can be extended until it holds a whole record. */
final class Window {
  /** The array goes on this far past the text, so that whole words can always be read. */
  static final int PADDING = 80;

  private final TextBytes text;
  final long origin;
  byte[] bytes;
  int length;

  /** Whether it reaches the end of the text. */
  boolean atEnd;

  /** Uses the given array if it is large enough. */
  Window(TextBytes text, long origin, int wanted, byte[] spare) {
    this.text = text;
    this.origin = origin;
    bytes = spare;
    fill(wanted);
  }

  /** Reads more, in proportion to what has been read since {@code from}. */
  void extend(int from) {
    fill(length + Math.max(Thresholds.TEXT_EXTENSION_BYTES, length - from));
  }

  private void fill(int wanted) {
    int available = (int) Math.max(0, text.clamp(origin + wanted) - origin);
    if (bytes.length < available + PADDING) {
      bytes = Arrays.copyOf(bytes, available + PADDING + (available >> 4));
    }
    text.read(origin + length, bytes, length, available);
    length = available;
    atEnd = available < wanted;
  }
}
