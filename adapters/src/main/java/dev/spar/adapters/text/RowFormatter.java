package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.json.JsonWriter;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns batches into lines, each with its line end. Many threads may use one. */
final class RowFormatter {
  /** What the lines are for. */
  enum Use {
    /** An export to a file, where a reference is written as the key that it was switched from. */
    FILE,
    /** An export to a string, where a reference is written whole. */
    STRING,
    /** Strict RFC 4180, which also quotes what an export would leave bare. */
    EXACT
  }

  private static final int ROWS_MEASURED = 64;

  private final TextStyle style;
  private final String separator;
  private final byte[] separatorBytes;
  private final byte[] lineEnd;
  private final @Nullable Shape shape;
  private final Use use;

  /**
   * @param shape the structure of the first record, which all must have; null for other members
   */
  RowFormatter(TextStyle style, @Nullable String separator, @Nullable Shape shape, Use use) {
    this.use = use;
    this.style = style;
    this.separator = Dialect.separator(separator, style.comma());
    this.shape = shape;
    separatorBytes = this.separator.getBytes(UTF_8);
    lineEnd = style.lineEnd().getBytes(UTF_8);
  }

  LineBuffer titles(List<String> names) {
    LineBuffer line = new LineBuffer(0);
    addLine(line, Column.of(names.toArray()));
    return line;
  }

  LineBuffer format(Column members) {
    LineBuffer lines = new LineBuffer(256);
    Store store = members.store();
    if (store != null && shape != null && !members.mayHold(Type.NULL)) {
      Column[] fields = new Column[shape.size()];
      int[] places = placesIn(store.shape(), shape);
      Arrays.setAll(fields, field -> Columns.field(members, places[field]));
      addRows(lines, fields, members.size());
    } else if (members.type().isScalar()) {
      addRows(lines, new Column[] {members}, members.size());
    } else {
      for (int i = 0; i < members.size(); i++) {
        addLine(lines, valuesOf(members.get(i)));
      }
    }
    return lines;
  }

  private Column valuesOf(@Nullable Object member) {
    if (member instanceof Rec record) {
      int[] places = placesIn(record.shape(), shape == null ? record.shape() : shape);
      return Column.of(record.values()).gather(places);
    }
    return member instanceof Seq values ? values.column() : Column.repeat(member, 1);
  }

  /** Fields go by name if the names are the same, else by position. */
  private static int[] placesIn(Shape actual, Shape first) {
    if (actual.size() != first.size()) {
      throw SplException.typeMismatch(
              "records with the fields " + first + " and " + actual + " cannot share a table")
          .hint("List the fields to export.");
    }
    int[] places = Ints.range(0, first.size());
    if (!actual.hasSameNames(first)
        && Set.copyOf(first.names()).size() == first.size()
        && actual.names().containsAll(first.names())) {
      Arrays.setAll(places, field -> actual.indexOf(first.name(field)));
    }
    return places;
  }

  private void addLine(LineBuffer out, Column values) {
    for (int i = 0; i < values.size(); i++) {
      if (i > 0) {
        out.add(separatorBytes);
      }
      addValue(out, values.get(i), values.size() > 1);
    }
    out.add(lineEnd);
  }

  private void addRows(LineBuffer out, Column[] columns, int rows) {
    FieldWriter[] fields = new FieldWriter[columns.length];
    Arrays.setAll(fields, field -> new FieldWriter(columns[field], columns.length > 1));
    for (int row = 0; row < rows; row++) {
      addRow(out, fields, row);
      if (row == ROWS_MEASURED) {
        out.reserve(Math.min(1 << 24, out.length() * (rows + rows / 16L) / ROWS_MEASURED));
      }
    }
  }

  private void addRow(LineBuffer out, FieldWriter[] fields, int row) {
    for (int field = 0; field < fields.length; field++) {
      if (field > 0) {
        out.add(separatorBytes);
      }
      fields[field].add(out, row);
    }
    out.add(lineEnd);
  }

  private final class FieldWriter {
    private final Column column;
    private final boolean delimited;
    private final @Nullable Strings strings;

    /** Whether the pool is known to hold nothing that needs care. */
    private final boolean allPlain;

    FieldWriter(Column column, boolean delimited) {
      this.column = column;
      this.delimited = delimited || use == Use.EXACT;
      strings =
          !style.quotes()
                  && column instanceof CodedColumn coded
                  && coded.pool() instanceof Strings pool
              ? pool
              : null;
      allPlain =
          strings != null
              && (!this.delimited
                  || (strings.size() <= 2 * column.size()
                      && isPlain(strings.bytes(), 0, strings.start(strings.size()))));
    }

    void add(LineBuffer out, int row) {
      if (column instanceof WordColumn words
          && out.tryAddWord(words.typeAt(row), words.words()[row])) {
        return;
      }
      int code = strings == null ? -1 : ((CodedColumn) column).code(row);
      if (strings != null
          && code >= 0
          && (allPlain || isPlain(strings.bytes(), strings.start(code), strings.end(code)))) {
        out.add(strings.bytes(), strings.start(code), strings.end(code));
      } else {
        addValue(out, column.get(row), delimited);
      }
    }
  }

  private boolean isPlain(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      byte next = utf8[at];
      if (next == separatorBytes[0] || next == '"' || next == '\n' || next == '\r') {
        return false;
      }
    }
    return true;
  }

  /**
   * @param delimited whether the line has other fields, from which this one must be kept apart
   */
  private void addValue(LineBuffer out, @Nullable Object given, boolean delimited) {
    Object value = use == Use.FILE && given instanceof Rec record ? record.keyOrValues() : given;
    if (value == null) {
      return;
    }
    boolean nested = use != Use.EXACT && (value instanceof Rec || value instanceof Seq);
    String text = nested ? JsonWriter.text(value) : Texts.of(value);
    if (use == Use.EXACT) {
      text = splitsRow(text) || text.contains("\"") ? doubled(text) : text;
    } else if (value instanceof String && style.quotes()) {
      text = style.doubledQuotes() ? doubled(text) : escaped(text);
    } else if (delimited
        && (value instanceof String || (separator.equals(",") && Type.of(value).isTemporal()))) {
      text = keptApart(text);
    }
    out.add(TextOutput.utf8(text));
  }

  private boolean splitsRow(String text) {
    return text.contains(separator) || text.contains("\n") || text.contains("\r");
  }

  private String keptApart(String text) {
    boolean splits = splitsRow(text);
    if (separator.equals(",")) {
      int close = text.startsWith("\"") ? closingQuote(text) : 0;
      boolean isQuotedField = close > 0 && close == text.length() - 1;
      return close < 0 || (splits && !isQuotedField) ? doubled(text) : text;
    } else if (splits) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              Values.describe(text) + " holds the separator or a line end, and would split its row")
          .hint("Export with the option @q, which quotes strings.");
    }
    return text;
  }

  /** Where the quote at the start of the text closes, or -1. */
  private static int closingQuote(String text) {
    int at = text.indexOf('"', 1);
    while (at > 0 && text.startsWith("\"", at + 1)) {
      at = text.indexOf('"', at + 2);
    }
    return at;
  }

  private static String doubled(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private static String escaped(String text) {
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      int special = "\"\\\t\n\r".indexOf(text.charAt(i));
      if (special < 0) {
        quoted.append(text.charAt(i));
      } else {
        quoted.append('\\').append("\"\\tnr".charAt(special));
      }
    }
    return quoted.append('"').toString();
  }
}
