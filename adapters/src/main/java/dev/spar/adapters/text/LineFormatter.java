package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.error.SplException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into lines, each with its line end. Many threads may use one. {@link FieldText}
 * defines each field; the loops here copy those that need no care.
 */
final class LineFormatter {
  private static final int ROWS_MEASURED = 64;
  private static final byte START_OF_MARK = (byte) 0xEF;

  private final FieldText spelling;
  private final byte[] separator;
  private final byte[] lineEnd;
  private final @Nullable Shape shape;
  private final boolean takesAnyWord;
  private final int longestNullWord;

  LineFormatter(FieldText spelling) {
    this.spelling = spelling;
    shape = spelling.format().columns();
    separator = spelling.format().separator().getBytes(UTF_8);
    lineEnd = spelling.format().lineEnd().getBytes(UTF_8);
    takesAnyWord = spelling.takesAnyWord();
    longestNullWord = spelling.nullWords().longest();
  }

  LineBuffer titles(List<String> names) {
    LineBuffer line = new LineBuffer(0);
    FieldText titles = spelling.forTitles();
    List<String> fields =
        names.stream().map(name -> titles.of(name.trim(), names.size() == 1)).toList();
    line.add(TextOutput.utf8(String.join(spelling.format().separator(), fields)));
    line.add(lineEnd);
    return line;
  }

  LineBuffer format(Column members) {
    LineBuffer lines = new LineBuffer(256);
    Store store = members.store();
    if (store != null && shape != null && !members.mayHold(Type.NULL)) {
      Column[] fields = new Column[shape.size()];
      int[] places = placesIn(store.shape(), shape);
      Arrays.setAll(
          fields,
          field ->
              places[field] < 0
                  ? Column.nulls(members.size())
                  : Columns.field(members, places[field]));
      addRows(lines, fields, members.size());
    } else if (members.type().isScalar() && shape == null) {
      addRows(lines, new Column[] {members}, members.size());
    } else {
      for (int i = 0; i < members.size(); i++) {
        addLine(lines, valuesOf(members.get(i)));
      }
    }
    return lines;
  }

  private @Nullable Object[] valuesOf(@Nullable Object member) {
    if (member instanceof Rec record) {
      int[] places = placesIn(record.shape(), shape == null ? record.shape() : shape);
      @Nullable Object[] values = new Object[places.length];
      Arrays.setAll(values, field -> places[field] < 0 ? null : record.get(places[field]));
      return values;
    } else if (member == null) {
      return new Object[shape == null ? 1 : shape.size()];
    }
    return member instanceof Seq values ? values.column().toArray() : new Object[] {member};
  }

  /** For each column, the place of its field in a record; -1 if the record lacks it. */
  private static int[] placesIn(Shape actual, Shape columns) {
    if (actual.hasSameNames(columns)) {
      return Ints.range(0, columns.size());
    }
    int[] places = columns.names().stream().mapToInt(actual.names()::indexOf).toArray();
    if (Arrays.stream(places).filter(place -> place >= 0).distinct().count() < actual.size()) {
      throw SplException.typeMismatch(
              "records with the fields " + actual + " cannot follow those with " + columns)
          .hint("List the fields, or fetch the records first.");
    }
    return places;
  }

  private void addLine(LineBuffer out, @Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      if (i > 0) {
        out.add(separator);
      }
      addValue(out, values[i], values.length == 1);
    }
    out.add(lineEnd);
  }

  private void addRows(LineBuffer out, Column[] columns, int rows) {
    FieldWriter[] fields = new FieldWriter[columns.length];
    Arrays.setAll(fields, field -> new FieldWriter(columns[field], columns.length == 1));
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
        out.add(separator);
      }
      fields[field].add(out, row);
    }
    out.add(lineEnd);
  }

  private void addValue(LineBuffer out, @Nullable Object value, boolean alone) {
    if (value != null) {
      out.add(TextOutput.utf8(spelling.of(value, alone)));
    }
  }

  private final class FieldWriter {
    private final Column column;
    private final boolean alone;
    private final @Nullable WordColumn words;
    private final @Nullable Strings strings;
    private final @Nullable ZoneClock clock;

    /** Whether the pool is known to hold nothing that needs care. */
    private final boolean allPlain;

    FieldWriter(Column column, boolean alone) {
      this.column = column;
      this.alone = alone;
      words = takesAnyWord && column instanceof WordColumn plain ? plain : null;
      clock = column instanceof InstantColumn instants ? ZoneClock.of(instants.zone()) : null;
      strings =
          !spelling.style().quotes()
                  && column instanceof CodedColumn coded
                  && coded.pool() instanceof Strings pool
              ? pool
              : null;
      allPlain =
          strings != null
              && (spelling.isBareLine(alone)
                  || (strings.size() <= 2 * column.size() && arePlain(strings, 0, strings.size())));
    }

    void add(LineBuffer out, int row) {
      if (words != null && out.tryAddWord(words.typeAt(row), words.words()[row])) {
        return;
      }
      int code = strings == null ? -1 : ((CodedColumn) column).code(row);
      if (strings != null && code >= 0 && (allPlain || arePlain(strings, code, code + 1))) {
        out.add(strings.bytes(), strings.start(code), strings.end(code));
      } else if (!column.isNull(row) && !(takesAnyWord && tryAddLogical(out, row))) {
        addValue(out, column.get(row), alone);
      }
    }

    private boolean tryAddLogical(LineBuffer out, int row) {
      if (column instanceof DecimalColumn decimals) {
        long unscaled = decimals.physical().words()[row];
        return out.tryAddDecimal(unscaled, decimals.scale(), Math.max(0, decimals.ownScale(row)));
      } else if (clock != null) {
        long instant = ((InstantColumn) column).physical().words()[row];
        long span =
            clock.wallClock(instant + Temporals.DAY) - clock.wallClock(instant - Temporals.DAY);
        // Where the clocks change, an instant may need its offset.
        return span == 2 * Temporals.DAY && out.tryAddWord(Type.DATETIME, clock.wallClock(instant));
      }
      return false;
    }

    /** Whether a range of a pool's strings can all be written as they are. */
    private boolean arePlain(Strings pool, int from, int to) {
      byte[] utf8 = pool.bytes();
      byte other = alone ? (byte) ';' : separator[0];
      for (int at = pool.start(from), end = pool.start(to); at < end; at++) {
        byte next = utf8[at];
        if (next == separator[0] || next == other || next == '"' || (next >= 0 && next < ' ')) {
          return false;
        }
      }
      for (int code = from; code < to; code++) {
        int start = pool.start(code);
        int length = pool.end(code) - start;
        if (length == 0
            || utf8[start] == ' '
            || utf8[start] == START_OF_MARK
            || utf8[start + length - 1] == ' '
            || (length <= longestNullWord
                && spelling.nullWords().mayContain(utf8[start], length))) {
          return false;
        }
      }
      return true;
    }
  }
}
