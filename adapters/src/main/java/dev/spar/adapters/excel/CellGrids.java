package dev.spar.adapters.excel;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Cells as a sequence of rows, each a sequence. */
public final class CellGrids {
  private CellGrids() {}

  /** The cells of a row: a sequence's members, a record's fields, or one value. */
  static Seq cells(@Nullable Object row) {
    return row instanceof Seq members
        ? members
        : row instanceof Rec record ? Seq.of(record.values()) : Seq.of(row);
  }

  /** The columns of the rows, filled out with nulls. */
  public static Seq transpose(Seq grid) {
    List<Seq> rows = new ArrayList<>(grid.size());
    grid.forEach(row -> rows.add(cells(row)));
    int width = rows.stream().mapToInt(Seq::size).max().orElse(0);
    Seq columns = Seq.empty();
    for (int column = 0; column < width; column++) {
      ColumnBuilder values = new ColumnBuilder(rows.size());
      for (Seq row : rows) {
        values.add(column < row.size() ? row.get(column) : null);
      }
      columns.add(new Seq(values.build()));
    }
    return columns;
  }

  /** With tabs between cells and line feeds between rows. */
  public static String text(Seq grid) {
    StringJoiner lines = new StringJoiner("\n");
    for (Object row : grid) {
      StringJoiner line = new StringJoiner("\t");
      cells(row).forEach(cell -> line.add(cell == null ? "" : Texts.of(cell)));
      lines.add(line.toString());
    }
    return lines.toString();
  }

  /** The reverse of {@link #text}, with each cell typed as a value of a text file is. */
  public static Seq parse(String text, NullWords nullWords) {
    Seq grid = Seq.empty();
    for (String line : text.isEmpty() ? List.of("") : text.lines().toList()) {
      Seq row = Seq.empty();
      for (String cell : line.split("\t", -1)) {
        Object value = Typing.fileValue(cell, nullWords);
        row.add(Type.of(value).isScalar() ? value : cell);
      }
      grid.add(row);
    }
    return grid;
  }
}
