package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.text.DecimalMarks.Shown;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows are laid out in a text: as an export asks, or as the file that it adds to has them.
 *
 * @param csv whether a reader will understand quotes
 * @param marks what the file's numbers show, if commas may mark decimals in it
 * @param columns the fields in the order of the columns; null if members are not records
 * @param isNew whether the text has no line yet, and so takes the titles
 */
record LineFormat(
    String separator,
    String lineEnd,
    boolean csv,
    @Nullable Shown marks,
    @Nullable Shape columns,
    boolean isNew) {
  private static final int SNIFFED_BYTES = 512;

  static LineFormat of(TextStyle style, @Nullable String given, @Nullable Shape shape) {
    String separator = TextDialect.separator(given, style.comma());
    return new LineFormat(separator, style.lineEnd(), separator.equals(","), null, shape, true);
  }

  /** For rows that go at the end of a file. With titles, they must fit its header. */
  static LineFormat toExtend(
      DataFile file, TextStyle style, @Nullable String separator, @Nullable Shape shape) {
    LineFormat asked = of(style, separator, shape);
    if (file.estimatedBytes() == 0) {
      return asked;
    }
    try (TextBytes text = TextBytes.open(file)) {
      requireTable(text, shape != null);
      TextLayout layout = layoutOf(text, style, separator, shape);
      if (layout == null || layout.names().isEmpty()) {
        return asked;
      }
      List<String> names = shape == null ? List.of() : trimmed(shape);
      List<String> header = layout.titles();
      boolean byName = shape != null && (style.titles() || isReordering(header, names));
      TextDialect dialect = layout.dialect();
      boolean fits = byName || style.titles() || shape == null || header.size() == names.size();
      String found = fits ? dialect.separator() : asked.separator;
      DecimalMarks marks = fits ? dialect.marks() : null;
      return new LineFormat(
          found,
          style.crlf() ? style.lineEnd() : dialect.lineEnd(),
          found.equals(",") || (dialect.csv() && (marks != null || file.extension().equals("csv"))),
          marks == null ? null : marks.atTop(),
          shape != null && byName ? byHeader(file, header, shape) : shape,
          false);
    }
  }

  private static void requireTable(TextBytes text, boolean ofRecords) {
    Window top = new Window(text, 0, SNIFFED_BYTES, new byte[0]);
    String start = new String(top.bytes, 0, top.length, ISO_8859_1);
    if (start.indexOf('\0') >= 0 || (ofRecords && start.startsWith("<?xml"))) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              "rows of text cannot be appended to "
                  + text.file.name()
                  + ", which has another format or charset")
          .hint("A .btx file takes export@ab, and a workbook xlsexport@a.");
    }
  }

  /** With titles, the reading under which the header has the most of the fields. */
  private static @Nullable TextLayout layoutOf(
      TextBytes text, TextStyle style, @Nullable String separator, @Nullable Shape shape) {
    TextLayout best;
    try {
      best = read(text, style, style.comma(), separator);
    } catch (SplException e) {
      if (style.titles() || e.code() != ErrorCode.BAD_DATA) {
        throw e;
      }
      return null; // Lines may be added to any text.
    }
    boolean isCsv = text.file.extension().equals("csv");
    if (shape != null && (style.titles() || (isCsv && separator == null))) {
      List<String> names = trimmed(shape);
      for (String other : List.of("", "|")) {
        if (shared(best, names) < names.size()) {
          TextLayout layout = read(text, style, true, other);
          boolean wider =
              !style.titles() && best.names().size() == 1 && layout.names().size() == names.size();
          best = wider || shared(layout, names) > shared(best, names) ? layout : best;
        }
      }
    }
    return best;
  }

  private static TextLayout read(
      TextBytes text, TextStyle style, boolean comma, @Nullable String separator) {
    TextOptions options =
        TextOptions.basic(
            true, comma, style.quotes(), style.quotes() && style.doubledQuotes(), false);
    return new TextRequest(text.file, options, List.of(), separator).layoutOf(text);
  }

  private static long shared(TextLayout layout, List<String> names) {
    return names.stream().filter(Set.copyOf(layout.names())::contains).count();
  }

  private static List<String> trimmed(Shape shape) {
    return shape.names().stream().map(String::trim).toList();
  }

  private static boolean isReordering(List<String> header, List<String> names) {
    return header.size() == names.size() && Set.copyOf(header).equals(Set.copyOf(names));
  }

  private static Shape byHeader(DataFile file, List<String> header, Shape shape) {
    List<String> names = trimmed(shape);
    if (header.equals(names) || header.equals(shape.names())) {
      return shape;
    }
    List<String> columns = new ArrayList<>(header);
    for (int field = 0; field < names.size(); field++) {
      String name = names.get(field);
      int place = header.indexOf(name);
      if (place < 0) {
        throw new SplException(
                ErrorCode.UNKNOWN_FIELD,
                "the header of " + file.name() + " has no field named " + name)
            .suggesting(name, header);
      } else if (place != header.lastIndexOf(name) || field != names.lastIndexOf(name)) {
        throw SplException.typeMismatch(
            "the fields cannot be matched with the header of "
                + file.name()
                + ": "
                + name
                + " is repeated");
      }
      columns.set(place, shape.name(field));
    }
    return Shape.of(columns);
  }

  /** Whether lines that were written in this format also fit the other. */
  boolean fits(LineFormat other) {
    return separator.equals(other.separator)
        && (marks == Shown.COMMAS) == (other.marks == Shown.COMMAS)
        && (columns == null || other.columns == null || columns.hasSameNames(other.columns));
  }
}
