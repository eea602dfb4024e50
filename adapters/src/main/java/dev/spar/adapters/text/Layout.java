package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.HeaderFinder;
import dev.spar.adapters.file.HeaderFinder.Cell;
import dev.spar.core.data.Swar;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Typing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a file says about the rest.
 *
 * @param names one for each column; none if the file has no rows at all
 * @param rowsStart the position of the first row
 */
record Layout(Dialect dialect, List<String> names, long rowsStart) {

  static Layout of(TextBytes text, Dialect dialect, TextOptions options, int longestRecord) {
    return new Finder(text, longestRecord).find(dialect, options);
  }

  private static final class Finder {
    private final TextBytes text;
    private final int longestRecord;
    private final Window window;

    Finder(TextBytes text, int longestRecord) {
      this.text = text;
      this.longestRecord = longestRecord;
      window = new Window(text, 0, Thresholds.TEXT_HEAD_BYTES, new byte[0]);
    }

    Layout find(Dialect given, TextOptions options) {
      boolean titles = options.titles();
      if (window.length == 0) {
        return new Layout(given, List.of(), 0);
      }
      if (Swar.indexOf(window.bytes, 0, Math.min(2, window.length), 0)
          < Math.min(2, window.length)) {
        throw Flaw.undecodable(0)
            .in(text); // UTF-16 without its mark passes for UTF-8 full of zeros.
      }
      if (options.wholeLines()) {
        return titles ? header(given, 0) : new Layout(given, List.of("_1"), 0);
      }
      Dialect dialect = given;
      int start = 0;
      String head = new String(window.bytes, 0, Math.min(6, window.length), ISO_8859_1);
      if (given.csv() && head.length() > 4 && namesSeparator(head)) {
        dialect = given.separatedBy(head.substring(4, 5));
        start = splitter(given).nextLine(0);
      } else if (given.csv() && titles) {
        dialect = withSeparatorOfHeader(given);
      }
      dialect = dialect.in(text, lineEndOfRecord(dialect, start));

      if (!titles) {
        return untitled(dialect, start);
      }
      int header = headerStart(dialect, start);
      return header < 0 ? new Layout(dialect, List.of(), 0) : header(dialect, header);
    }

    private String lineEndOfRecord(Dialect dialect, int start) {
      int next = split(splitter(dialect), start);
      if (window.bytes[next - 1] == '\r') {
        return "\r";
      }
      return next > 1 && window.bytes[next - 2] == '\r' && window.bytes[next - 1] == '\n'
          ? "\r\n"
          : "\n";
    }

    private static boolean namesSeparator(String head) {
      return head.regionMatches(true, 0, "sep=", 0, 4)
          && head.charAt(4) < 128
          && "\r\n".indexOf(head.charAt(4)) < 0
          && (head.length() == 5 || "\r\n".indexOf(head.charAt(5)) >= 0);
    }

    /** The first line that is not blank decides, unless it is clearly a title. */
    private Dialect withSeparatorOfHeader(Dialect given) {
      RecordSplitter lines = splitter(given);
      int filled = 0;
      boolean afterBlank = false;
      for (int at = 0;
          has(at) && filled < HeaderFinder.ROWS && (filled > 0 || at <= longestRecord); ) {
        int next = lines.nextLine(at);
        if (next - at > longestRecord) {
          break; // Splitting it reports that.
        }
        String line = new String(window.bytes, at, next - at, ISO_8859_1);
        String separator = line.isBlank() ? null : separatorIn(line);
        if (separator != null) {
          Dialect found = given.separatedBy(separator);
          boolean sure = filled == 0 || separator.equals(",");
          return sure || isBelowTitle(found, at, afterBlank) ? found : given;
        }
        afterBlank = line.isBlank();
        filled += afterBlank ? 0 : 1;
        at = next;
      }
      return given;
    }

    /** Tells a table under a title from a single column whose values hold the separator. */
    private boolean isBelowTitle(Dialect dialect, int lineStart, boolean afterBlank) {
      List<List<Cell>> rows = new ArrayList<>();
      List<Integer> starts = readTop(dialect, 0, rows);
      int header = HeaderFinder.find(rows);
      return header >= 0
          && starts.get(header) == lineStart
          && (afterBlank || rows.get(rows.size() - 1).contains(Cell.VALUE));
    }

    private static @Nullable String separatorIn(String line) {
      String found = null;
      boolean quoted = false;
      for (int i = 0; i < line.length(); i++) {
        char next = line.charAt(i);
        quoted ^= next == '"';
        if (!quoted && next == ',') {
          return ",";
        } else if (!quoted && (next == ';' || (next == '\t' && found == null))) {
          found = String.valueOf(next);
        }
      }
      return found;
    }

    private Layout untitled(Dialect dialect, int start) {
      RecordSplitter record = splitter(dialect);
      for (int at = start;
          has(at) && (at == start || (record.isBlankLine() && at <= longestRecord)); ) {
        at = split(record, at);
      }
      List<String> names = new ArrayList<>();
      while (names.size() < record.count()) {
        names.add("_" + (names.size() + 1));
      }
      return new Layout(dialect, names, start);
    }

    private int headerStart(Dialect dialect, int start) {
      RecordSplitter first = splitter(dialect);
      split(first, start);
      if (first.count() > 1 && !first.isEmpty(1)) {
        return start; // The usual case: it fills its second cell, so it is no title.
      }
      List<List<Cell>> rows = new ArrayList<>();
      List<Integer> starts = readTop(dialect, start, rows);
      int header = HeaderFinder.find(rows);
      return header < 0 ? -1 : starts.get(header);
    }

    /** Adds the rows that the header is looked for in, and returns where each starts. */
    private List<Integer> readTop(Dialect dialect, int start, List<List<Cell>> rows) {
      Window scratch =
          new Window(text, 0, Math.max(start, Thresholds.TEXT_HEAD_BYTES), new byte[0]);
      RecordSplitter record = new RecordSplitter(dialect, scratch, longestRecord);
      List<Integer> starts = new ArrayList<>();
      boolean anyFilled = false;
      for (int at = start; has(at); ) {
        int next = split(record, at);
        List<Cell> cells = new ArrayList<>();
        for (int field = 0; field < record.count(); field++) {
          cells.add(record.isEmpty(field) ? Cell.EMPTY : cell(record, field, scratch));
          anyFilled |= !record.isEmpty(field);
        }
        if (anyFilled || rows.size() < HeaderFinder.ROWS) {
          rows.add(cells);
          starts.add(at);
        }
        if (anyFilled && rows.size() >= HeaderFinder.ROWS) {
          break;
        } else if (!anyFilled && at > longestRecord) {
          throw new Flaw(
                  at,
                  ErrorCode.LIMIT,
                  "there is no header in the first " + longestRecord + " bytes",
                  "If it comes later, raise spl.maxLineBytes.")
              .in(text);
        }
        at = next;
      }
      return starts;
    }

    private static Cell cell(RecordSplitter record, int field, Window in) {
      int start = record.start(field) & ~RecordSplitter.LITERAL;
      int end = record.end(field);
      String value = new String(in.bytes, start, end - start, UTF_8).trim();
      boolean isValue =
          Typing.fileNumber(value.replace(',', '.')) != null
              || Typing.fileTemporal(value) != null
              || new SpelledDate().read(in.bytes, start, end) != 0;
      return isValue ? Cell.VALUE : Cell.TEXT;
    }

    private Layout header(Dialect dialect, int start) {
      RecordSplitter record = splitter(dialect);
      int next = split(record, start);
      List<String> names = new ArrayList<>();
      for (int field = 0; field < record.count(); field++) {
        int from = record.start(field) & ~RecordSplitter.LITERAL;
        String name = Encodings.decode(window.bytes, from, record.end(field), UTF_8);
        if (name == null) {
          throw Flaw.undecodable(from).in(text);
        }
        name = dialect.trims() && record.start(field) >= 0 ? name.trim() : name;
        names.add(name.isEmpty() ? "_" + (field + 1) : name);
      }
      return new Layout(dialect, names, next);
    }

    private boolean has(int at) {
      return text.clamp(at + 1L) > at;
    }

    private RecordSplitter splitter(Dialect dialect) {
      return new RecordSplitter(dialect, window, longestRecord);
    }

    private int split(RecordSplitter record, int at) {
      int next = record.split(at);
      if (next == RecordSplitter.FAILED) {
        throw record.flaw().in(text);
      }
      return next;
    }
  }
}
