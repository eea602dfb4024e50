package dev.spar.adapters.excel;

import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.table.HeaderFinder;
import dev.spar.adapters.table.RawRow;
import dev.spar.adapters.table.TableHeader;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Retyped;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.OldFileFormatException;
import org.apache.poi.hssf.record.crypto.Biff8EncryptionKey;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.crypt.Encryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.BorderStyle;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Date1904Support;
import org.apache.poi.ss.usermodel.Font;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.FormulaEvaluator;
import org.apache.poi.ss.usermodel.HorizontalAlignment;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;
import org.apache.poi.xssf.usermodel.XSSFCell;
import org.jspecify.annotations.Nullable;

/** A workbook held by Apache POI: for {@code .xls}, for passwords, and for editing. */
final class PoiBook implements Book, AutoCloseable {
  private final Workbook workbook;
  private final Map<Integer, NumberStyle> numberStyles = new HashMap<>();
  private final Map<List<Object>, CellStyle> restyled = new HashMap<>();

  private final Map<Sheet, List<SheetRow>> streamedTops = new HashMap<>();

  /** Whether cells have changed since formulas were computed. */
  private boolean stale;

  private PoiBook(Workbook workbook) {
    this.workbook = workbook;
  }

  /** A new workbook. Unless it is {@code legacy}, rows go to temporary files and cannot be read. */
  static PoiBook create(boolean legacy) {
    if (!legacy) {
      requireOoxml();
    }
    return new PoiBook(legacy ? new HSSFWorkbook() : new SXSSFWorkbook());
  }

  static PoiBook load(DataFile file, Path path, @Nullable String password) {
    String name = file.name();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(path))) {
      PoiBook book = new PoiBook(WorkbookFactory.create(in, password));
      for (int index = 0; !book.isLegacy() && index < book.sheetNames().size(); index++) {
        book.sheet(index).normalise(file.job().zone());
      }
      return book;
    } catch (EncryptedDocumentException e) {
      throw new SplException(
          ErrorCode.ACCESS_DENIED,
          password == null ? name + " needs a password" : "the password of " + name + " is wrong",
          e);
    } catch (OldFileFormatException e) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, name + " is from Excel 95 or earlier: save it as .xlsx", e);
    } catch (IOException | RuntimeException e) {
      if (String.valueOf(e.getMessage()).contains("poi-ooxml")) {
        requireOoxml();
      }
      boolean bomb = String.valueOf(e.getMessage()).contains("Zip bomb");
      throw bomb ? Books.expandsTooFar(name) : Books.damaged(name, e);
    }
  }

  /** An application may go without this part of POI, which is large. */
  private static void requireOoxml() {
    if (PoiBook.class.getResource("/org/apache/poi/xssf/usermodel/XSSFWorkbook.class") == null) {
      throw new SplException(
              ErrorCode.UNSUPPORTED, "editing or encrypting an .xlsx workbook needs a library")
          .hint("Add org.apache.poi:poi-ooxml to the application's dependencies.");
    }
  }

  boolean isLegacy() {
    return workbook instanceof HSSFWorkbook;
  }

  boolean countsFrom1904() {
    return workbook instanceof HSSFWorkbook legacy
        ? legacy.getInternalWorkbook().isUsing1904DateWindowing()
        : workbook instanceof Date1904Support dates && dates.isDate1904();
  }

  @Override
  public List<String> sheetNames() {
    return IntStream.range(0, workbook.getNumberOfSheets())
        .mapToObj(workbook::getSheetName)
        .toList();
  }

  PoiSheet sheet(int index) {
    return new PoiSheet(this, workbook.getSheetAt(index));
  }

  /**
   * Writes to a sheet, which is added if it is new and emptied unless its rows are to be kept. If
   * the writing fails, what it added is taken back, since a source may ask for another attempt.
   */
  void fill(@Nullable Object sheet, boolean keepsRows, Consumer<PoiSheet> writing) {
    boolean adds = find(sheet) < 0;
    int index = adds ? workbook.getNumberOfSheets() : find(sheet);
    try {
      PoiSheet target = adds ? add(sheet, index) : reused(index, keepsRows);
      int oldRows = target.rowCount();
      try {
        writing.accept(target);
        noteTop(target);
      } catch (SplException e) {
        if (adds) {
          workbook.removeSheetAt(index);
        } else if (!isStreamed()) {
          target.removeRowsFrom(oldRows);
        } else if (e instanceof Retyped) {
          throw new SplException(e.code(), e.reason(), e);
        }
        throw e;
      }
    } catch (SplException e) {
      throw e;
    } catch (RuntimeException e) {
      String reason = inputOrOutputBehind(e).getMessage();
      throw new SplException(ErrorCode.IO, "cannot write a sheet's temporary file: " + reason, e);
    }
  }

  private PoiSheet add(@Nullable Object sheet, int index) {
    workbook.createSheet(unusedName(SheetWriter.newName(sheet, index), index));
    return sheet(index);
  }

  private PoiSheet reused(int index, boolean keepsRows) {
    if (!keepsRows && isStreamed()) {
      throw SplException.badArgument("the sheet " + workbook.getSheetName(index) + " is written")
          .hint("Add rows to it with @a.");
    } else if (!keepsRows) {
      sheet(index).clear();
    }
    return sheet(index);
  }

  private boolean isStreamed() {
    return !isLegacy() && workbook instanceof SXSSFWorkbook;
  }

  /** The names in a sheet's header, found as on reading; null if the sheet has no filled cell. */
  @Nullable Shape header(PoiSheet sheet) {
    List<SheetRow> rows =
        isStreamed() ? streamedTops.getOrDefault(sheet.stored(), List.of()) : sheet.top();
    List<RawRow> top = new ArrayList<>();
    for (SheetRow row : rows) {
      if (!top.isEmpty() && top.get(top.size() - 1).place() < row.index - 1) {
        top.add(new SheetRow(row.index - 1, 0).raw());
      }
      top.add(row.raw());
    }
    TableHeader header = HeaderFinder.find(top, true);
    if (header == null) {
      return null;
    }
    SheetRow titles =
        rows.stream().filter(row -> row.index == header.row().place()).findFirst().orElseThrow();
    return Shape.of(titles.names(titles.filledWidth()));
  }

  /** Notes the first rows of a streamed sheet, which cannot be read once they are on disk. */
  void noteTop(PoiSheet sheet) {
    if (isStreamed() && sheet.rowCount() <= HeaderFinder.ROWS) {
      streamedTops.put(sheet.stored(), sheet.top());
    }
  }

  /** POI wraps the failures of its streams in exceptions of its own. Others are thrown again. */
  private static IOException inputOrOutputBehind(RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException found) {
        return found;
      }
    }
    throw failure;
  }

  void rename(int index, String name) {
    workbook.setSheetName(index, unusedName(SheetWriter.newName(name, index), index));
  }

  private String unusedName(String name, int index) {
    if (find(name) >= 0 && find(name) != index) {
      throw SplException.badArgument("there already is a sheet named " + name);
    }
    return name;
  }

  @Override
  public boolean isHidden(int index) {
    return workbook.isSheetHidden(index) || workbook.isSheetVeryHidden(index);
  }

  @Override
  public List<VerticalMerge> merges(int index) {
    return workbook.getSheetAt(index).getMergedRegions().stream()
        .filter(range -> range.getLastRow() > range.getFirstRow())
        .map(
            range ->
                new VerticalMerge(range.getFirstColumn(), range.getFirstRow(), range.getLastRow()))
        .toList();
  }

  @Override
  public Pull<SheetRow> rows(int index) {
    PoiSheet sheet = sheet(index);
    return new Pull<>() {
      private int next;

      @Override
      public @Nullable SheetRow next() {
        SheetRow row = null;
        while (row == null && next < sheet.rowCount()) {
          row = sheet.read(next++, 0, CellName.MOST_COLUMNS);
        }
        return row;
      }

      @Override
      public void close() {
        next = Integer.MAX_VALUE;
      }
    };
  }

  NumberStyle numberStyle(CellStyle style) {
    return numberStyles.computeIfAbsent(
        (int) style.getDataFormat(), id -> NumberStyle.of(id, style.getDataFormatString()));
  }

  /**
   * The same look with another number format. A workbook holds few styles, so each is made once.
   */
  CellStyle restyled(CellStyle look, NumberStyle numbers) {
    return restyled.computeIfAbsent(
        List.of(look.getIndex(), numbers),
        key -> {
          CellStyle style = workbook.createCellStyle();
          style.cloneStyleFrom(look);
          style.setDataFormat(workbook.createDataFormat().getFormat(numbers.format()));
          return style;
        });
  }

  CellStyle indentedStyle() {
    return restyled.computeIfAbsent(List.of("text"), key -> aligned(false, true));
  }

  private CellStyle aligned(boolean right, boolean indented) {
    CellStyle style = workbook.createCellStyle();
    style.setAlignment(right ? HorizontalAlignment.RIGHT : HorizontalAlignment.LEFT);
    style.setIndention((short) (indented ? 1 : 0));
    return style;
  }

  CellStyle titleStyle(ColumnFormat column) {
    return restyled.computeIfAbsent(
        List.of("title", column.alignsRight(), column.indented()),
        key -> {
          Font plain = workbook.getFontAt(0);
          Font bold = workbook.createFont();
          bold.setFontName(plain.getFontName());
          bold.setFontHeight(plain.getFontHeight());
          bold.setBold(true);
          CellStyle style = aligned(column.alignsRight(), column.indented());
          style.setFont(bold);
          style.setBorderBottom(BorderStyle.THIN);
          return style;
        });
  }

  void markEdited() {
    stale = true;
  }

  /** Brings the stored results of formulas up to date, and has Excel do so too on opening. */
  void recompute() {
    if (!stale || isStreamed()) {
      return;
    }
    stale = false;
    FormulaEvaluator evaluator = workbook.getCreationHelper().createFormulaEvaluator();
    evaluator.setIgnoreMissingWorkbooks(true);
    for (Sheet sheet : workbook) {
      for (Row row : sheet) {
        for (Cell cell : row) {
          if (cell.getCellType() == CellType.FORMULA) {
            recompute(cell, evaluator);
          }
        }
      }
    }
    workbook.setForceFormulaRecalculation(true);
  }

  private void recompute(Cell cell, FormulaEvaluator evaluator) {
    try {
      evaluator.evaluateFormulaCell(cell);
    } catch (RuntimeException beyondPoi) {
      // The old result may be wrong by now, so it must not pass for the new one.
      if (!isLegacy() && cell instanceof XSSFCell xml) {
        xml.setCellValue(0);
        xml.getCTCell().unsetV();
      } else {
        cell.setCellErrorValue(FormulaError.NA.getCode());
      }
    }
  }

  void save(DataFile file, @Nullable String password) {
    AtomicWrite.replace(file, out -> write(out, password));
  }

  void write(OutputStream out, @Nullable String password) throws IOException {
    if (workbook.getNumberOfSheets() == 0) {
      fill(null, false, blank -> {});
    }
    recompute();
    Watched watched = new Watched(out);
    try {
      encode(watched, password);
    } catch (RuntimeException e) {
      throw watched.failure != null ? watched.failure : inputOrOutputBehind(e);
    }
    if (watched.failure != null) {
      throw watched.failure;
    }
  }

  /** Remembers a stream's failure, which in some places POI only logs. */
  private static final class Watched extends ProxyOutputStream {
    private @Nullable IOException failure;

    Watched(OutputStream out) {
      super(out);
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      failure = failure == null ? e : failure;
      throw e;
    }
  }

  private void encode(OutputStream out, @Nullable String password) throws IOException {
    if (workbook instanceof HSSFWorkbook legacy) {
      legacy.readProperties(false); // Or POI warns in the application's log that there are none.
    }
    if (password == null || isLegacy()) {
      Biff8EncryptionKey.setCurrentUserPassword(password);
      try {
        workbook.write(out);
      } finally {
        Biff8EncryptionKey.setCurrentUserPassword(null);
      }
      return;
    }
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      Encryptor encryptor = new EncryptionInfo(EncryptionMode.agile).getEncryptor();
      encryptor.confirmPassword(password);
      try (OutputStream plain = encryptor.getDataStream(container)) {
        workbook.write(plain);
      }
      container.writeFilesystem(out);
    } catch (GeneralSecurityException e) {
      throw new IOException("this Java runtime cannot encrypt a workbook", e);
    }
  }

  @Override
  public void close() {
    try {
      workbook.close();
    } catch (IOException e) {
      throw new SplException(ErrorCode.IO, "cannot remove a workbook's temporary files", e);
    }
  }
}
