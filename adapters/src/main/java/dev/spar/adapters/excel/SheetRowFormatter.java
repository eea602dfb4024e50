package dev.spar.adapters.excel;

import dev.spar.core.data.Seq;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts whole rows into a sheet, in order. A new sheet's first rows are held back, since they decide
 * its widths and number formats, which a file states before its rows.
 */
final class SheetRowFormatter {
  /** The same under every setting, so that the same rows always give the same sheet. */
  private static final int SAMPLED_ROWS = 1000;

  private final SheetWriter writer;
  private final boolean titled;
  private final List<Seq> held = new ArrayList<>();
  private @Nullable List<ColumnFormat> columns;
  private int row;

  private SheetRowFormatter(SheetWriter writer, boolean titled) {
    this.writer = writer;
    this.titled = titled;
  }

  /** For a new sheet, whose first row is a header if it is {@code titled}. */
  static SheetRowFormatter fitting(SheetWriter writer, boolean titled) {
    return new SheetRowFormatter(writer, titled);
  }

  /** For a sheet that has a look already: rows go below its last, in that row's number formats. */
  static SheetRowFormatter continuing(PoiSheet sheet) {
    SheetRowFormatter rows = new SheetRowFormatter(sheet, false);
    rows.row = sheet.rowCount();
    rows.columns = sheet.lastNumberStyles().stream().map(ColumnFormat::showing).toList();
    return rows;
  }

  void add(Seq cells) {
    if (columns != null) {
      put(cells, columns);
    } else {
      held.add(cells);
      if (held.size() == SAMPLED_ROWS) {
        flush();
      }
    }
  }

  /** Writes the rows that are held back. */
  void flush() {
    if (held.isEmpty()) {
      return;
    }
    int width = held.stream().mapToInt(Seq::size).max().orElse(0);
    writer.requireRoom(0, width - 1);
    List<ColumnFormat> fitted = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Seq cells : held) {
        values.add(column < cells.size() ? cells.get(column) : null);
      }
      Object title = titled ? values.remove(0) : null;
      fitted.add(
          ColumnFormat.fitting(
              title, values, column == 0 ? ColumnFormat.NONE : fitted.get(column - 1)));
      writer.setWidth(column, fitted.get(column).width());
    }
    if (titled) {
      writer.setHeader(fitted.subList(0, held.get(0).size()));
    }
    held.forEach(cells -> put(cells, fitted));
    held.clear();
    columns = fitted;
  }

  /** Of the nulls only the last needs a cell, to give the row its width. */
  private void put(Seq cells, List<ColumnFormat> formats) {
    for (int column = 0; column < cells.size(); column++) {
      Object value = cells.get(column);
      if (value != null || column == cells.size() - 1) {
        writer.put(
            row, column, value, column < formats.size() ? formats.get(column) : ColumnFormat.NONE);
      }
    }
    row++;
  }
}
