package dev.spar.adapters.excel;

import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.dhatim.fastexcel.BorderSide;
import org.dhatim.fastexcel.BorderStyle;
import org.dhatim.fastexcel.StyleSetter;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Streams a new {@code .xlsx} file of one sheet, whose rows must come in order. */
final class XlsxWriter extends SheetWriter {
  private static final int FAST_COMPRESSION = 1;

  /** Stands for the format of a run of indented text. */
  private static final String INDENTED = "";

  private final Workbook workbook;
  private final Worksheet sheet;

  /** By column. Styling a range of cells costs the library little more than styling one. */
  private final List<Run> runs = new ArrayList<>();

  private int firstHeld;

  /** Cells of one column, one below the other, that are still to be given their format. */
  private static final class Run {
    String format = "";
    int first;
    int end;
  }

  XlsxWriter(OutputStream out, String sheetName) {
    super(CellName.MOST_ROWS, CellName.MOST_COLUMNS, false);
    workbook = new Workbook(out, "Spar", null);
    workbook.setCompressionLevel(FAST_COMPRESSION);
    sheet = workbook.newWorksheet(sheetName);
  }

  private Worksheet at(int row) {
    if (row >= firstHeld + Thresholds.SHEET_HELD_ROWS) {
      endRuns();
      try {
        sheet.flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      firstHeld = row;
    }
    return sheet;
  }

  /**
   * A cell is stored only if it has a value or a style, and a row is as wide as its stored cells.
   */
  @Override
  void putBlank(int row, int column) {
    at(row).style(row, column).verticalAlignment("bottom").set();
  }

  @Override
  void putBoolean(int row, int column, boolean truth) {
    at(row).value(row, column, truth);
  }

  @Override
  void putNumber(int row, int column, double number, NumberStyle style) {
    if (number == (int) number && number != 0) { // An integer is quicker to spell, and shorter.
      at(row).value(row, column, (Number) (int) number);
    } else {
      at(row).value(row, column, number);
    }
    if (!style.isGeneral()) {
      addToRun(row, column, style.format());
    }
  }

  @Override
  void indent(int row, int column) {
    addToRun(row, column, INDENTED);
  }

  private void addToRun(int row, int column, String format) {
    while (runs.size() <= column) {
      runs.add(new Run());
    }
    Run run = runs.get(column);
    if (run.end != row || !run.format.equals(format)) {
      endRun(column);
      run.format = format;
      run.first = row;
    }
    run.end = row + 1;
  }

  private void endRun(int column) {
    Run run = runs.get(column);
    if (run.first < run.end) {
      StyleSetter style = sheet.range(run.first, column, run.end - 1, column).style();
      if (run.format.equals(INDENTED)) {
        style.horizontalAlignment("left").indent(1).set();
      } else {
        style.format(run.format).set();
      }
      run.first = run.end;
    }
  }

  private void endRuns() {
    for (int column = 0; column < runs.size(); column++) {
      endRun(column);
    }
  }

  @Override
  void setWidth(int column, int characters) {
    sheet.width(column, characters);
  }

  @Override
  void makeHeader(List<ColumnFormat> columns) {
    for (int column = 0; column < columns.size(); column++) {
      sheet
          .style(0, column)
          .bold()
          .borderStyle(BorderSide.BOTTOM, BorderStyle.THIN)
          .horizontalAlignment(columns.get(column).alignsRight() ? "right" : "left")
          .indent(columns.get(column).indented() ? 1 : 0)
          .set();
    }
    sheet.freezePane(0, 1);
  }

  @Override
  void putText(int row, int column, String text) {
    if (text.equals(text.trim())) {
      at(row).inlineString(row, column, CellText.escape(text));
    } else { // Only shared strings are marked to keep their outer spaces, but they stay in memory.
      at(row).value(row, column, CellText.escape(text));
    }
  }

  void finish() throws IOException {
    endRuns();
    workbook.finish();
  }
}
