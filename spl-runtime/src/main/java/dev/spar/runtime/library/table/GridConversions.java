package dev.spar.runtime.library.table;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.table.TableInserts;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.util.Arrays;

/** Converts between tables and plain values laid out in rows. */
final class GridConversions {
  private GridConversions() {}

  /** Deals the values from an index on into columns, row by row; later ones may come out short. */
  static Column[] dealt(Column values, int from, int width) {
    Column[] columns = new Column[width];
    for (int field = 0; field < width; field++) {
      ColumnBuilder column = new ColumnBuilder((values.size() - from) / width + 1);
      for (long i = (long) from + field; i < values.size(); i += width) {
        column.addFrom(values, (int) i);
      }
      columns[field] = column.build();
    }
    return columns;
  }

  /** A table from flat values, of which the first {@code width} are the names. */
  static Seq table(Seq values, int width) {
    if (width < 1 || width > values.size()) {
      throw SplException.badArgument("record(n) needs from 1 to " + values.size() + " names");
    }
    Seq table = Seq.table(new Store(shape(values.slice(0, width))));
    Column[] columns = dealt(values.column(), width, width);
    TableInserts.insertAll(table, 0, columns, columns[0].size());
    return table;
  }

  /** A table from rows: as wide as the first if that holds the names, else as the widest. */
  static Seq table(Seq rows, boolean headed) {
    if (rows.isEmpty()) {
      throw SplException.badArgument("a table needs at least one row to take its fields from");
    }
    Seq first = row(rows, 0);
    Seq body = headed ? rows.slice(1, rows.size()) : rows;
    int width = headed ? first.size() : widest(rows);
    Shape shape = shape(headed ? first : new Seq(Column.nulls(width)));
    return Seq.table(shape, columns(body, width), body.size());
  }

  private static Shape shape(Seq names) {
    String[] texts = new String[names.size()];
    for (int i = 0; i < texts.length; i++) {
      Object name = names.get(i);
      texts[i] = name == null || name.equals("") ? "_" + (i + 1) : Texts.of(name);
    }
    return Shape.of(texts);
  }

  private static Column[] columns(Seq rows, int width) {
    ColumnBuilder[] builders = new ColumnBuilder[width];
    Arrays.setAll(builders, field -> new ColumnBuilder(rows.size()));
    for (int i = 0; i < rows.size(); i++) {
      Seq row = row(rows, i);
      for (int field = 0; field < width; field++) {
        builders[field].add(field < row.size() ? row.get(field) : null);
      }
    }
    return Arrays.stream(builders).map(ColumnBuilder::build).toArray(Column[]::new);
  }

  /** The columns of the rows; short rows count as padded with null. */
  static Seq transposed(Seq rows) {
    return Seq.of(Arrays.stream(columns(rows, widest(rows))).map(Seq::new).toArray());
  }

  private static int widest(Seq rows) {
    int width = 0;
    for (int i = 0; i < rows.size(); i++) {
      width = Math.max(width, row(rows, i).size());
    }
    return width;
  }

  static Seq row(Seq rows, int index) {
    Object member = rows.get(index);
    if (member != null && !(member instanceof Seq)) {
      throw SplException.typeMismatch(
          "each row must be a sequence, but one is " + Values.describe(member));
    }
    return Multisets.members(member);
  }

  /** A sequence of values for each record, perhaps after one of the names. */
  static Seq rows(Seq records, Shape shape, boolean headed) {
    ColumnBuilder rows = new ColumnBuilder(records.size() + 1);
    if (headed) {
      rows.add(Seq.copyOf(shape.names()));
    }
    Column[] fields = Columns.fields(records.column(), shape);
    for (int i = 0; i < records.size(); i++) {
      ColumnBuilder row = new ColumnBuilder(fields.length);
      for (Column field : fields) {
        row.addFrom(field, i);
      }
      rows.add(new Seq(row.build()));
    }
    return new Seq(rows.build());
  }
}
