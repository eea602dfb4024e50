package dev.spar.adapters.text;

import dev.spar.core.data.Swar;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the wanted fields of a morsel's rows start and end. It first marks every byte that
 * could matter, 64 bytes at a time. A row whose marks are just its separators and its line end
 * needs no more, and one with plain quotes little; any other goes to the {@link RecordSplitter}.
 */
final class RowIndex {

  private static final long CONTROLS = (0x80 - '\r' - 1) * Swar.ONES;

  private static final boolean[] NO_SUSPECTS = new boolean[256];

  private final Window window;
  private final RecordSplitter record;
  private final TextDialect dialect;
  private final TextOptions options;
  private final @Nullable TextBody body;

  /** See {@link TextBody#suspects}. */
  private final boolean[] suspects;

  private final int width;
  private final int[] wanted;
  private final byte separator;
  private final MorselBuffers scratch;

  /** The start and end of each field of a row with quotes. */
  private final int[] fields;

  /** The place before the next row is at {@code nextMark - 1}. */
  private int nextMark;

  private int markCount;

  /** For each row and each wanted field, a start and an end. */
  int[] spans;

  int rows;
  @Nullable ParseFault flaw;

  /** For lines read as sequences: where each starts among the rows, which are then their values. */
  int[] lineStarts = {0};

  int lines;

  /**
   * @param wanted the positions of the columns to find
   */
  RowIndex(
      Window window,
      RecordSplitter record,
      TextLayout layout,
      TextOptions options,
      int[] wanted,
      MorselBuffers scratch) {
    this.window = window;
    this.record = record;
    this.options = options;
    this.wanted = wanted;
    this.scratch = scratch;
    dialect = layout.dialect();
    body = layout.body();
    suspects = body == null ? NO_SUSPECTS : body.suspects();
    width = layout.names().size();
    fields = new int[2 * width];
    separator = (byte) (dialect.separator().isEmpty() ? '\n' : dialect.separator().charAt(0));
    spans = scratch.spans;
  }

  /**
   * Adds the records that start before a limit.
   *
   * @return where the next record starts, or {@link RecordSplitter#FAILED}
   */
  int scan(int start, int limit) {
    boolean simple = dialect.isSimple() && !options.sequences();
    int at = start;
    while (at >= 0 && at < limit) {
      at =
          simple
              ? scanBlock(at, Math.min(limit, at + Thresholds.TEXT_BLOCK_BYTES))
              : takeRecord(at);
    }
    return at;
  }

  private int scanBlock(int start, int limit) {
    mark(start, Math.min(window.length, limit + Thresholds.TEXT_BLOCK_OVERLAP_BYTES));
    int[] marks = scratch.marks;
    int at = takeRegularRows(marks, limit);
    while (at < limit) {
      if (dialect.doubleQuotes() == TextDialect.Quoting.CSV && takeQuotedRow(marks)) {
        at = takeRegularRows(marks, limit);
        continue;
      }
      at = takeRecord(at);
      if (at < 0) {
        break;
      }
      while (nextMark < markCount && marks[nextMark] < at) {
        nextMark++;
      }
      marks[nextMark - 1] = at - 1;
      at = takeRegularRows(marks, limit);
    }
    return at;
  }

  /** Lists the separators, quotes and control characters, line ends among them. */
  private void mark(int from, int to) {
    if (scratch.marks.length < to - from + Window.PADDING) {
      scratch.marks = new int[to - from + Window.PADDING];
    }
    int[] marks = scratch.marks;
    byte[] bytes = window.bytes;
    long separators = separator * Swar.ONES;
    long quotes = dialect.doubleQuotes() == TextDialect.Quoting.NONE ? separators : '"' * Swar.ONES;
    marks[0] = from - 1;
    int count = 1;
    for (int at = from; at < to; at += 64) {
      count = list(bitsOf(bytes, at, separators, quotes), at, marks, count);
    }
    while (count > 1 && marks[count - 1] >= to) {
      count--;
    }
    markCount = count;
    nextMark = 1;
  }

  /** A bit for each of 64 bytes. */
  private static long bitsOf(byte[] bytes, int at, long separators, long quotes) {
    long bits = 0;
    for (int i = 0; i < 64; i += 8) {
      long found = marksOf(Swar.word(bytes, at + i), separators, quotes);
      bits |= Swar.gather(found) << i;
    }
    return bits;
  }

  /** The high bit of each byte that is a separator, a quote or a control character. */
  static long marksOf(long word, long separators, long quotes) {
    long low = word & Swar.LOW_BITS;
    long others =
        ((low ^ separators) + Swar.LOW_BITS) & ((low ^ quotes) + Swar.LOW_BITS) & (low + CONTROLS);
    return ~(others | word) & Swar.HIGH_BITS;
  }

  /**
   * Writes in fours, past the last mark, which is cheaper than a branch that cannot be foreseen.
   */
  private static int list(long found, int base, int[] marks, int count) {
    int end = count + Long.bitCount(found);
    long bits = found;
    for (int at = count; bits != 0; at += 4) {
      marks[at] = base + Long.numberOfTrailingZeros(bits);
      bits &= bits - 1;
      marks[at + 1] = base + Long.numberOfTrailingZeros(bits);
      bits &= bits - 1;
      marks[at + 2] = base + Long.numberOfTrailingZeros(bits);
      bits &= bits - 1;
      marks[at + 3] = base + Long.numberOfTrailingZeros(bits);
      bits &= bits - 1;
    }
    return end;
  }

  /** Returns the start of the first row that it did not take. */
  private int takeRegularRows(int[] marks, int limit) {
    reserve((markCount - nextMark) / width);
    byte[] bytes = window.bytes;
    int mark = nextMark;
    int row = rows;
    while (mark + width <= markCount && marks[mark - 1] + 1 < limit) {
      int end = marks[mark + width - 1];
      int taken = bytes[end] == '\n' ? width : width + marksAfterReturn(marks, mark + width, end);
      if (taken < width
          || !areSeparators(bytes, marks, mark)
          || mayDrop(marks[mark - 1] + 1, end)) {
        break;
      }
      copySpans(marks, mark, row++);
      mark += taken;
    }
    rows = row;
    nextMark = mark;
    return marks[mark - 1] + 1;
  }

  private boolean mayDrop(int start, int end) {
    return suspects[window.bytes[start] & 0xFF]
        && body != null
        && body.mayDrop(window.bytes, start, end, separator);
  }

  /** Takes a row whose quotes hold nothing that needs rewriting, or declines it. */
  private boolean takeQuotedRow(int[] marks) {
    byte[] bytes = window.bytes;
    int mark = nextMark;
    for (int column = 0; column < width; column++, mark++) {
      int start = marks[mark - 1] + 1;
      int quotes = mark < markCount && marks[mark] == start && bytes[start] == '"' ? 1 : 0;
      if (quotes > 0) {
        do {
          mark++;
        } while (mark < markCount && bytes[marks[mark]] == separator);
        if (++mark >= markCount
            || bytes[marks[mark - 1]] != '"'
            || marks[mark] != marks[mark - 1] + 1) {
          return false;
        }
      }
      if (mark >= markCount || (column + 1 < width && bytes[marks[mark]] != separator)) {
        return false;
      }
      fields[2 * column] = start + quotes;
      fields[2 * column + 1] = marks[mark] - quotes;
    }
    int more = bytes[marks[mark - 1]] == '\n' ? 0 : marksAfterReturn(marks, mark, marks[mark - 1]);
    if (more < 0 || mayDrop(marks[nextMark - 1] + 1, marks[mark - 1])) {
      return false;
    }
    reserve(1);
    int at = 2 * wanted.length * rows++;
    for (int column : wanted) {
      spans[at++] = fields[2 * column];
      spans[at++] = fields[2 * column + 1];
    }
    nextMark = mark + more;
    return true;
  }

  /** 1 if a CRLF is here, 0 if a lone CR is, and -1 if neither is certain. */
  private int marksAfterReturn(int[] marks, int next, int at) {
    if (window.bytes[at] != '\r' || next == markCount) {
      return -1;
    }
    return marks[next] == at + 1 && window.bytes[at + 1] == '\n' ? 1 : 0;
  }

  private boolean areSeparators(byte[] bytes, int[] marks, int first) {
    int left = width - 1;
    while (left > 0 && bytes[marks[first + left - 1]] == separator) {
      left--;
    }
    return left == 0;
  }

  private void copySpans(int[] marks, int first, int row) {
    int[] into = spans;
    int at = 2 * wanted.length * row;
    for (int column : wanted) {
      into[at++] = marks[first + column - 1] + 1;
      into[at++] = marks[first + column];
    }
  }

  private int takeRecord(int start) {
    int next = record.split(start);
    if (next == RecordSplitter.FAILED) {
      flaw = ParseFault.earlier(flaw, record.flaw());
    } else if (options.sequences()) {
      addSequence();
    } else if ((body == null || !body.drops(record, window, start, next))
        && (record.count() == width || keepsRagged(start))) {
      reserve(1);
      int at = 2 * wanted.length * rows++;
      for (int column : wanted) {
        spans[at++] = column < record.count() ? record.start(column) : start;
        spans[at++] = column < record.count() ? record.end(column) : start;
      }
    }
    return next;
  }

  private boolean keepsRagged(int start) {
    int filled = record.count();
    if (filled < width) {
      if (options.dropsShort() && options.verifies() && !record.isBlankLine()) {
        reject(start, filled, "Without @v such a row is dropped.");
      }
      return !options.dropsShort() && !record.isBlankLine();
    }
    while (filled > width && record.isEmpty(filled - 1)) {
      filled--;
    }
    if (filled == width || (options.dropsShort() && !options.dropsMisfits())) {
      return true;
    }
    if (!options.dropsSilently()) {
      reject(
          start,
          filled,
          "The usual cause is a separator in a value that is not quoted."
              + " The option @d drops such rows, and @n cuts them.");
    }
    return false;
  }

  private void reject(int start, int count, String hint) {
    if (flaw == null) {
      String reason = "the row has " + count + " fields, but the table has " + width;
      flaw = ParseFault.badData(window.origin + start, reason, hint);
    }
  }

  private void addSequence() {
    int count = record.isBlankLine() ? 0 : record.count();
    reserve(count);
    for (int field = 0; field < count; field++, rows++) {
      spans[2 * rows] = record.start(field);
      spans[2 * rows + 1] = record.end(field);
    }
    if (++lines == lineStarts.length) {
      lineStarts = Arrays.copyOf(lineStarts, 2 * lines);
    }
    lineStarts[lines] = rows;
  }

  private void reserve(int moreRows) {
    long needed = 2L * wanted.length * (rows + moreRows);
    if (needed > spans.length) {
      if (needed > Integer.MAX_VALUE / 2) {
        throw SplException.outOfMemory();
      }
      spans = Arrays.copyOf(spans, (int) (needed + needed / 2));
    }
  }

  /** One of the wanted columns, by its place among them. */
  FieldRanges cells(int column) {
    return new FieldRanges(window.bytes, window.origin, spans, 2 * column, 2 * wanted.length, rows);
  }
}
