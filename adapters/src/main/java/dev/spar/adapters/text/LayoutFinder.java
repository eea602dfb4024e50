package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.ReadingRules;
import dev.spar.adapters.table.HeaderFinder;
import dev.spar.adapters.table.RawRow;
import dev.spar.adapters.table.TableHeader;
import dev.spar.core.data.Swar;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Spaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the top of a text for its separator and its header. */
final class LayoutFinder {
  /** Fewer rows of a very wide table are judged. */
  private static final int JUDGED_BYTES = 256 << 10;

  private static final int FEWEST_JUDGED_ROWS = 4;

  private final TextBytes text;
  private final TextRequest request;
  private final ReadingRules rules;
  private final int longestRecord;

  LayoutFinder(TextBytes text, TextRequest request) {
    this.text = text;
    this.request = request;
    rules = text.file.rules();
    longestRecord = PieceReader.longestRecord(text);
  }

  TextLayout find() {
    TextOptions options = request.options();
    TextDialect dialect = TextDialect.of(options, request.separator(), rules);
    Window top = windowAt(0);
    String head = new String(top.bytes, 0, Math.min(6, top.length), ISO_8859_1);
    if (head.isEmpty()) {
      return new TextLayout(dialect, List.of(), 0);
    } else if (head.lastIndexOf('\0', 1) >= 0) {
      throw ParseFault.undecodable(0)
          .in(text); // UTF-16 without its mark passes for UTF-8 full of zeros.
    }
    boolean isStated = options.titles() && rules.headerRow() > 0;
    long start = isStated ? lineStart(rules.headerRow()) : 0;
    if (options.wholeLines()) {
      return options.titles()
          ? named(dialect, start, null)
          : new TextLayout(dialect, List.of("_1"), 0);
    }
    TableHeader header = null;
    if (dialect.csv() && head.length() > 4 && namesSeparator(head)) {
      dialect = dialect.separatedBy(head.substring(4, 5));
      start = Math.max(start, lineStart(2));
    } else if (dialect.csv() && options.titles()) {
      Reading best = bestReading(dialect, start);
      dialect = best.dialect;
      header = best.header;
    }
    dialect = dialect.in(text, lineEndOfRecord(dialect, start));
    if (!options.titles()) {
      return untitled(dialect, start);
    }
    header = header != null ? header : header(dialect, start);
    if (header == null) {
      return new TextLayout(dialect, List.of(), 0);
    } else if (header.row().extent() == 1 || !(options.dropsMisfits() || options.dropsShort())) {
      header.requireSure(text.file.name(), "line", text::line);
    }
    return named(dialect, header.row().place(), header);
  }

  private Window windowAt(long position) {
    return new Window(text, position, Thresholds.TEXT_HEAD_BYTES, new byte[0]);
  }

  private long lineStart(int number) {
    RawRows lines = new RawRows(text, TextDialect.unsplit(false), 0);
    for (int line = 1; line < number && lines.next() != null; ) {
      line++;
    }
    if (number == rules.headerRow() && text.clamp(lines.position() + 1) <= lines.position()) {
      throw SplException.badArgument(text.file.name() + " has no line " + number + " for a header");
    }
    return lines.position();
  }

  private String lineEndOfRecord(TextDialect dialect, long start) {
    Window window = windowAt(start);
    int next = split(new RecordSplitter(dialect, window, longestRecord));
    if (next > 0 && window.bytes[next - 1] == '\r') {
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

  /** The top of a CSV file as one separator splits it. */
  private record Reading(TextDialect dialect, @Nullable TableHeader header) {
    /** How many more rows have the header's width than do not; the least if it makes no table. */
    int fit() {
      boolean isDoubtful = header != null && header.rival() != null;
      if (header == null || (!isDoubtful && header.row().size() < 2)) {
        return Integer.MIN_VALUE;
      }
      RawRow names = Objects.requireNonNullElse(header.rival(), header.row());
      if (isDoubtful && header.row().size() < 2 && !dialect.separator().equals(",")) {
        return Integer.MIN_VALUE; // It is rather one column, whose values hold the separator.
      }
      int fit = 0;
      for (RawRow row : header.below()) {
        fit +=
            row.isBlank() || row.place() <= names.place() ? 0 : row.size() == names.size() ? 1 : -1;
      }
      return fit;
    }

    /** The length of the header's first cell, which tells how early the separator comes. */
    int offset() {
      return header == null ? 0 : header.row().text(0).length();
    }
  }

  private Reading bestReading(TextDialect commas, long start) {
    Reading best = new Reading(commas, header(commas, start));
    if (best.header == null) {
      return best;
    }
    List<RawRow> top = best.header.top();
    int judged =
        (int) (top.get(top.size() - 1).place() - start)
            + Thresholds.TEXT_HEAD_BYTES
            + Window.PADDING;
    Window window =
        new Window(
            text,
            start,
            Math.max(judged, best.header.below().isEmpty() ? JUDGED_BYTES : 0),
            new byte[0]);
    for (char separator : (rules.tidies() ? ";\t|" : ";\t").toCharArray()) {
      if (Swar.indexOf(window.bytes, 0, window.length, separator) < window.length) {
        TextDialect dialect = commas.separatedBy(String.valueOf(separator));
        Reading other = new Reading(dialect, header(dialect, start));
        int gain = Integer.compare(other.fit(), best.fit());
        boolean isBetter =
            other.fit() > Integer.MIN_VALUE
                && (gain > 0 || (gain == 0 && other.offset() < best.offset()));
        best = isBetter && (rules.tidies() || best.fit() == Integer.MIN_VALUE) ? other : best;
      }
    }
    return best;
  }

  private TextLayout untitled(TextDialect dialect, long start) {
    RawRows rows = new RawRows(text, dialect, start);
    RawRow first = rows.next();
    while (first != null
        && first.size() == 1
        && first.isBlank()
        && rows.position() <= longestRecord) {
      first = rows.next();
    }
    requireSound(rows);
    int width = first != null ? first.size() : rows.position() > start ? 1 : 0;
    return new TextLayout(
        dialect, IntStream.rangeClosed(1, width).mapToObj(i -> "_" + i).toList(), start);
  }

  /** Null if there are only blank rows, or a flaw comes before any other. */
  private @Nullable TableHeader header(TextDialect dialect, long start) {
    List<RawRow> top = new ArrayList<>();
    RawRows rows = new RawRows(text, dialect, start);
    long first = -1;
    int judged = 0;
    for (RawRow row = rows.next(); row != null; row = rows.next()) {
      first = first < 0 && HeaderFinder.counts(row) ? row.place() : first;
      if (first >= 0 || !row.isBlank() || top.size() < HeaderFinder.ROWS) {
        top.add(row);
      }
      judged += first < 0 ? 0 : 1;
      if (judged >= HeaderFinder.ROWS
          || (judged >= FEWEST_JUDGED_ROWS && row.place() - first > JUDGED_BYTES)) {
        break;
      } else if (first < 0 && row.place() - start > longestRecord) {
        throw new ParseFault(
                row.place(),
                ErrorCode.LIMIT,
                "there is no header in the first " + longestRecord + " bytes",
                "If it comes later, raise spl.maxLineBytes.")
            .in(text);
      }
    }
    if (first < 0
        && dialect
            .separator()
            .equals(TextDialect.separator(request.separator(), request.options().comma()))) {
      requireSound(rows);
    }
    return rules.headerRow() > 0 && !top.isEmpty()
        ? new TableHeader(top, 0, null)
        : HeaderFinder.find(top, rules.tidies());
  }

  private void requireSound(RawRows rows) {
    ParseFault flaw = rows.flaw();
    if (flaw != null) {
      throw flaw.in(text);
    }
  }

  private TextLayout named(TextDialect dialect, long start, @Nullable TableHeader header) {
    Window window = windowAt(start);
    RecordSplitter record = new RecordSplitter(dialect, window, longestRecord);
    int length = split(record);
    long rowsStart = start + length;
    while (length > 0 && (window.bytes[length - 1] == '\n' || window.bytes[length - 1] == '\r')) {
      length--;
    }
    List<String> titles = new ArrayList<>();
    for (int field = 0; field < record.count(); field++) {
      int from = record.start(field) & ~RecordSplitter.LITERAL;
      String name = Encodings.decode(window.bytes, from, record.end(field), UTF_8);
      if (name == null) {
        throw ParseFault.undecodable(start + from).in(text);
      }
      name = dialect.trims() && record.start(field) >= 0 ? Spaces.trim(name) : name;
      name = name.isEmpty() && header != null ? header.nameAbove(field) : name;
      titles.add(name.isEmpty() ? "_" + (field + 1) : name);
    }
    if (header != null && rules.headerRow() > 0) {
      int widest = header.top().stream().mapToInt(RawRow::extent).max().orElse(0);
      boolean allWider =
          header.below().stream().allMatch(row -> row.isBlank() || row.size() >= widest);
      while (allWider && titles.size() < widest) {
        titles.add("_" + (titles.size() + 1));
      }
    }
    if (header == null || !rules.tidies() || request.options().sequences()) {
      return new TextLayout(dialect, titles, titles, rowsStart, header, null);
    } else if (header.units() != null) {
      rowsStart = header.below().get(1).place();
    }
    TextBody body =
        new TextBody(
            text,
            dialect,
            header,
            length,
            rowsStart,
            request.dropsEmptyRows() && titles.size() > 1);
    return new TextLayout(dialect, titles, TableHeader.numbered(titles), rowsStart, header, body);
  }

  private int split(RecordSplitter record) {
    int next = record.split(0);
    if (next == RecordSplitter.FAILED) {
      throw record.flaw().in(text);
    }
    return next;
  }
}
