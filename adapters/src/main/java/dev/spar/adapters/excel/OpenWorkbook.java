package dev.spar.adapters.excel;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Tabular;
import dev.spar.core.source.Sink;
import dev.spar.core.value.Opaque;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xlsopen} gives: a workbook that is also the table of its sheets. It works on a copy
 * of the file, and streams from that until a single cell is read or anything is changed.
 */
public final class OpenWorkbook implements Opaque, Tabular {
  private enum Mode {
    EDITING,
    READING,
    WRITING,
    CLOSED
  }

  private final DataFile file;
  private final @Nullable Path copy;
  private final @Nullable String password;

  /** Updated in place, since a loop may be running over it. */
  private final Store sheets = new Store(Shape.of("stname", "nrows", "ncols"));

  private final Seq table = Seq.table(sheets);
  private Book book;
  private Mode mode;
  private boolean listed;

  private OpenWorkbook(
      DataFile file, @Nullable Path copy, @Nullable String password, Book book, Mode mode) {
    this.file = file;
    this.copy = copy;
    this.password = password;
    this.book = book;
    this.mode = mode;
  }

  public static OpenWorkbook open(DataFile file, @Nullable String password, boolean readOnly) {
    Path copy = file.temporaryCopy();
    try {
      Book book = Books.open(file, copy, password);
      OpenWorkbook opened =
          new OpenWorkbook(file, copy, password, book, readOnly ? Mode.READING : Mode.EDITING);
      if (!readOnly) {
        opened.listSheets(); // A script may return it, and the copy goes when the job ends.
      }
      return opened;
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  /** A new workbook, which {@link #close} saves as the file. */
  public static OpenWorkbook create(DataFile file, @Nullable String password) {
    file.requireWritable();
    PoiBook book = PoiBook.create(SheetSink.isLegacy(file));
    file.job().own(book);
    return new OpenWorkbook(file, null, password, book, Mode.WRITING);
  }

  @Override
  public synchronized Seq asTable() {
    if (!listed) {
      listSheets();
    }
    return table;
  }

  private void listSheets() {
    List<String> names = book.sheetNames();
    for (int index = 0; index < names.size(); index++) {
      CellName extent = extent(index);
      if (index == sheets.size()) {
        table.add(sheets.value(sheets.append()));
      }
      sheets.set(index, 0, names.get(index));
      sheets.set(index, 1, extent.row());
      sheets.set(index, 2, extent.column());
    }
    listed = true;
  }

  /** The row after a sheet's last, and the column after the last of its first row. */
  private CellName extent(int index) {
    if (book instanceof PoiBook held) {
      return new CellName(held.sheet(index).rowCount(), held.sheet(index).columnCount());
    }
    int rowCount = 0;
    int columnCount = 0;
    try (Pull<SheetRow> rows = book.rows(index)) {
      for (SheetRow row = rows.next(); row != null; row = rows.next()) {
        rowCount = row.index + 1;
        columnCount = row.index == 0 ? row.width() : columnCount;
      }
    }
    return new CellName(rowCount, columnCount);
  }

  public synchronized SheetSource source(Region region) {
    require(Mode.READING);
    Book current = book;
    return new SheetSource(file, () -> current, region, false, List.of());
  }

  /** With no sheet named, the rows go to a new one unless they are appended. */
  public Sink sink(SheetSink rowsToSheet) {
    return rowsToSheet.byName(
        (rows, run) -> {
          synchronized (this) {
            PoiBook held = toChange(Mode.WRITING);
            boolean adds = rowsToSheet.sheet() == null && !rowsToSheet.appends();
            rowsToSheet.write(rows, run, held, adds ? unusedSheetName() : rowsToSheet.sheet());
            listed = false;
          }
        });
  }

  private String unusedSheetName() {
    int number = 1;
    while (book.find("Sheet" + number) >= 0) {
      number++;
    }
    return "Sheet" + number;
  }

  /** The values of a range, row by row; a row that the sheet does not store is empty. */
  public synchronized Seq read(
      @Nullable Object sheet, CellName first, CellName last, boolean trims) {
    PoiSheet cells = held(Mode.READING).sheet(book.require(sheet));
    requireRange(first, last);
    Seq grid = Seq.empty();
    for (int index = first.row(); index <= last.row(); index++) {
      SheetRow row = cells.read(index, first.column(), last.column() + 1);
      if (row != null && trims) {
        row.trim();
      }
      grid.add(row == null ? Seq.empty() : row.values(first.column(), last.column() + 1));
    }
    return grid;
  }

  /** Writes rows from a cell on, no further than {@code last}; or into new rows below the cell. */
  public synchronized void write(
      @Nullable Object sheet, CellName first, @Nullable CellName last, Seq grid, boolean inserts) {
    PoiSheet cells = toChange(Mode.EDITING).sheet(book.require(sheet));
    requireRange(first, last == null ? first : last);
    int height = last == null ? grid.size() : Math.min(grid.size(), last.row() - first.row() + 1);
    int width = last == null ? Integer.MAX_VALUE : last.column() - first.column() + 1;
    if (inserts) {
      cells.insertRows(first.row(), height);
    }
    for (int i = 0; i < height; i++) {
      Seq row = CellGrids.cells(grid.get(i));
      for (int j = 0; j < Math.min(width, row.size()); j++) {
        if (!inserts || row.get(j) != null) { // A null leaves a new row's formula in place.
          int index = first.row() + (inserts ? 1 : 0) + i;
          cells.put(index, first.column() + j, row.get(j), ColumnFormat.NONE);
        }
      }
    }
  }

  public synchronized byte @Nullable [] picture(@Nullable Object sheet, CellName corner) {
    return held(Mode.READING).sheet(book.require(sheet)).picture(corner);
  }

  public synchronized void putPicture(
      @Nullable Object sheet, CellName first, CellName last, byte[] image) {
    requireRange(first, last);
    toChange(Mode.EDITING).sheet(book.require(sheet)).putPicture(first, last, image);
  }

  public synchronized void rename(@Nullable Object sheet, String name) {
    toChange(Mode.WRITING).rename(book.require(sheet), name);
  }

  public synchronized void saveAs(DataFile target, @Nullable String newPassword) {
    PoiBook held = held(Mode.EDITING);
    if (SheetSink.isLegacy(target) != held.isLegacy()) {
      throw SplException.badArgument(
          "the workbook keeps its format, so the name must end in "
              + (held.isLegacy() ? ".xls" : ".xlsx"));
    }
    held.save(target, newPassword);
  }

  /** Saves a workbook that was opened for writing. One opened for editing stays usable. */
  public synchronized void close() {
    if (mode == Mode.WRITING) {
      try (PoiBook held = held(Mode.WRITING)) {
        listSheets();
        mode = Mode.CLOSED;
        file.job().disown(held);
        held.save(file, password);
      }
    }
  }

  private static void requireRange(CellName first, CellName last) {
    if (last.row() < first.row() || last.column() < first.column()) {
      throw SplException.badArgument("the range " + first + ":" + last + " ends before it starts");
    }
  }

  /** Editing allows everything. */
  private void require(Mode alsoAllowed) {
    if (mode != Mode.EDITING && mode != alsoAllowed) {
      throw SplException.badArgument(
          switch (mode) {
            case READING -> "a workbook opened by xlsopen@r can only be read";
            case WRITING -> "a workbook opened by xlsopen@w takes only xlsexport and xlsclose";
            default -> "the workbook is closed";
          });
    }
  }

  private PoiBook toChange(Mode alsoAllowed) {
    PoiBook held = held(alsoAllowed);
    listed = false;
    return held;
  }

  private PoiBook held(Mode alsoAllowed) {
    require(alsoAllowed);
    if (copy != null && !(book instanceof PoiBook)) {
      book = PoiBook.load(file, copy, password);
    }
    return (PoiBook) book;
  }

  @Override
  public String kind() {
    return "a workbook";
  }

  @Override
  public String toString() {
    return file.name();
  }
}
