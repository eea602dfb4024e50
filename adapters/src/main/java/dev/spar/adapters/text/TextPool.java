package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Type;
import dev.spar.core.data.Utf8;
import dev.spar.core.tuning.Thresholds;

/** The strings of one column of a morsel: a dictionary while they repeat, else plain bytes. */
final class TextPool {
  private static final int MOST_RECENT = 2048;
  private static final long MIX = 0x9E3779B97F4A7C15L;

  /** Tells the fields that are strings just as they stand. */
  interface Filter {
    boolean isString(byte[] bytes, int start, int end);
  }

  private final FieldRanges cells;
  private final int[] codes;
  private final StringsBuilder strings;
  private boolean interning = true;

  /**
   * A cache of strings shorter than 16 bytes, which spares most rows the filter and the dictionary.
   * An entry is two words: the bytes, with the length in the last one. No entry is all zeros.
   */
  private final long[] recent;

  private final int[] recentCodes;

  TextPool(FieldRanges cells) {
    this.cells = cells;
    codes = new int[cells.count];
    strings = new StringsBuilder();
    recentCodes = new int[Math.min(MOST_RECENT, Integer.highestOneBit(cells.count))];
    recent = new long[2 * recentCodes.length];
  }

  /** Adds fields while the filter accepts them, and returns the first row that it does not. */
  int addAll(int from, Filter filter) {
    int row = interning ? internAll(from, filter) : from;
    return interning ? row : appendAll(row, filter);
  }

  private int internAll(int from, Filter filter) {
    byte[] bytes = cells.bytes;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      int length = cells.end(row) - start;
      if (length > 0 && length < 16) {
        // Without branches: the mask of the second word is empty, or that of the first is full.
        long mask = (1L << (8 * length)) - 1;
        long isShort = (length - 8L) >> 63;
        long head = Swar.word(bytes, start) & (mask | ~isShort);
        long tail = (Swar.word(bytes, start + 8) & mask & ~isShort) | (long) length << 56;
        int slot = (int) (((head * MIX + tail) * MIX) >>> 48) & (recentCodes.length - 1);
        if (recent[2 * slot] == head && recent[2 * slot + 1] == tail) {
          codes[row] = recentCodes[slot];
          continue;
        } else if (!tryIntern(row, filter)) {
          return row;
        }
        recent[2 * slot] = head;
        recent[2 * slot + 1] = tail;
        recentCodes[slot] = codes[row];
      } else if (!tryIntern(row, filter)) {
        return row;
      }
    }
    return cells.count;
  }

  private boolean tryIntern(int row, Filter filter) {
    int start = cells.markedStart(row);
    if (!interning || start < 0 || !filter.isString(cells.bytes, start, cells.end(row))) {
      return false;
    }
    add(row);
    return true;
  }

  private int appendAll(int from, Filter filter) {
    byte[] bytes = cells.bytes;
    for (int row = from; row < cells.count; row++) {
      int start = cells.markedStart(row);
      int end = cells.end(row);
      if (start < 0 || !filter.isString(bytes, start, end)) {
        return row;
      }
      codes[row] = strings.add(bytes, start, end);
    }
    return cells.count;
  }

  void add(int row) {
    if (!interning) {
      codes[row] = strings.add(cells.bytes, cells.start(row), cells.end(row));
      return;
    }
    codes[row] = strings.intern(cells.bytes, cells.start(row), cells.end(row));
    if (strings.size() > Thresholds.TEXT_DICTIONARY_TRIAL + row - row / 4) {
      interning = false;
      int bytesLeft = 0;
      for (int later = row + 1; later < cells.count; later++) {
        bytesLeft += cells.end(later) - cells.start(later);
      }
      strings.reserve(cells.count - row, bytesLeft);
    }
  }

  /** The strings, with null in every row whose tag is not that of a string. */
  CodedColumn build(byte[] tags, boolean allStrings) {
    for (int row = 0; !allStrings && row < codes.length; row++) {
      codes[row] = tags[row] == Type.STRING.tag() ? codes[row] : -1;
    }
    Strings pool = strings.build();
    return allStrings && pool.size() == codes.length && !pool.isDictionary()
        ? CodedColumn.allOf(pool)
        : new CodedColumn(pool, codes, codes.length, !allStrings);
  }

  /** The first row of a column from {@link #build} that is not valid UTF-8, or -1. */
  static int firstUndecodable(CodedColumn column) {
    Strings pool = (Strings) column.pool();
    byte[] bytes = pool.bytes();
    int length = pool.start(pool.size());
    if (Utf8.isAscii(bytes, 0, length)) {
      return -1;
    }
    boolean valid = Encodings.firstUndecodable(bytes, 0, length, UTF_8) < 0;
    for (int code = 0; valid && code < pool.size(); code++) { // No character may span two strings.
      valid = pool.start(code) == length || (bytes[pool.start(code)] & 0xC0) != 0x80;
    }
    for (int row = 0; !valid && row < column.size(); row++) {
      int code = column.code(row);
      if (code >= 0 && Encodings.decode(bytes, pool.start(code), pool.end(code), UTF_8) == null) {
        return row;
      }
    }
    return -1;
  }
}
