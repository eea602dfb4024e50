package dev.spar.adapters.excel;

import dev.spar.core.data.Type;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Streams a new {@code .xlsx} file of one sheet, whose rows must come in order. */
final class XlsxWriter extends SheetWriter {
  private static final int FAST_COMPRESSION = 2;

  private final Workbook workbook;
  private final Worksheet sheet;
  private int firstHeld;

  XlsxWriter(OutputStream out, String sheetName) {
    super(CellName.MOST_ROWS, CellName.MOST_COLUMNS, false);
    workbook = new Workbook(out, "Spar", null);
    workbook.setCompressionLevel(FAST_COMPRESSION);
    sheet = workbook.newWorksheet(sheetName);
  }

  private Worksheet at(int row) {
    if (row >= firstHeld + Thresholds.SHEET_HELD_ROWS) {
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
    at(row).value(row, column, number);
    if (style.shows() != Type.FLOAT) {
      sheet.style(row, column).format(style.format()).set();
    }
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
    workbook.finish();
  }
}
