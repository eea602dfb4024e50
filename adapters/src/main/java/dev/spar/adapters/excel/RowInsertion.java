package dev.spar.adapters.excel;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.poi.hssf.usermodel.HSSFEvaluationWorkbook;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.formula.FormulaParseException;
import org.apache.poi.ss.formula.FormulaParser;
import org.apache.poi.ss.formula.FormulaParsingWorkbook;
import org.apache.poi.ss.formula.FormulaRenderer;
import org.apache.poi.ss.formula.FormulaRenderingWorkbook;
import org.apache.poi.ss.formula.FormulaType;
import org.apache.poi.ss.formula.ptg.Area3DPtg;
import org.apache.poi.ss.formula.ptg.Area3DPxg;
import org.apache.poi.ss.formula.ptg.AreaPtgBase;
import org.apache.poi.ss.formula.ptg.Ptg;
import org.apache.poi.ss.formula.ptg.RefPtgBase;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Name;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.xssf.usermodel.XSSFEvaluationWorkbook;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows below a model row of a template. They get its style, merged cells and formulas, and
 * the ranges that they border on grow to take them in.
 */
final class RowInsertion {
  /** Strings, and references to a table's columns, which POI's parser would turn into ranges. */
  private static final Pattern VERBATIM =
      Pattern.compile("\"(?:[^\"]|\"\")*+\"|[\\p{L}\\w.]++\\[(?:[^\\[\\]]|\\[[^]]*+])*+]");

  private static final Pattern PLACEHOLDER = Pattern.compile("\"(\\d+)\"");

  private final Workbook workbook;
  private final Sheet sheet;
  private final int model;
  private final int count;
  private final FormulaParsingWorkbook parsing;

  RowInsertion(Sheet sheet, int model, int count) {
    this.workbook = sheet.getWorkbook();
    this.sheet = sheet;
    this.model = model;
    this.count = count;
    this.parsing =
        workbook instanceof HSSFWorkbook legacy
            ? HSSFEvaluationWorkbook.create(legacy)
            : XSSFEvaluationWorkbook.create((XSSFWorkbook) workbook);
  }

  void run() {
    Row modelRow = sheet.getRow(model);
    Set<Integer> filledDown = modelRow == null ? Set.of() : columnsFilledDown(modelRow);
    if (model < sheet.getLastRowNum()) {
      sheet.shiftRows(model + 1, sheet.getLastRowNum(), count, true, false);
    }
    growRanges();
    if (modelRow == null) {
      return;
    }
    List<CellRangeAddress> merged =
        sheet.getMergedRegions().stream()
            .filter(cells -> cells.getFirstRow() == model && cells.getLastRow() == model)
            .toList();
    for (int below = 1; below <= count; below++) {
      copy(modelRow, below, merged);
    }
    // A running balance must go on from the last new row, not from the model.
    for (int column : filledDown) {
      String formula = movedDown(modelRow.getCell(column), count + 1);
      sheet.getRow(model + count + 1).getCell(column).setCellFormula(formula);
    }
  }

  private void copy(Row modelRow, int below, List<CellRangeAddress> merged) {
    int index = model + below;
    Row added = sheet.createRow(index);
    added.setHeight(modelRow.getHeight());
    for (Cell cell : modelRow) {
      Cell copy = added.createCell(cell.getColumnIndex());
      copy.setCellStyle(cell.getCellStyle());
      if (hasFormula(cell)) {
        copy.setCellFormula(movedDown(cell, below));
      }
    }
    for (CellRangeAddress cells : merged) {
      sheet.addMergedRegionUnsafe(
          new CellRangeAddress(index, index, cells.getFirstColumn(), cells.getLastColumn()));
    }
  }

  /** The columns in which the row below the model has the model's formula. */
  private Set<Integer> columnsFilledDown(Row modelRow) {
    Row next = sheet.getRow(model + 1);
    Set<Integer> columns = new HashSet<>();
    for (Cell cell : modelRow) {
      Cell below = next == null ? null : next.getCell(cell.getColumnIndex());
      if (below != null
          && hasFormula(cell)
          && hasFormula(below)
          && movedDown(cell, 1).equals(movedDown(below, 0))) {
        columns.add(cell.getColumnIndex());
      }
    }
    return columns;
  }

  private static boolean hasFormula(Cell cell) {
    return cell.getCellType() == CellType.FORMULA && !cell.isPartOfArrayFormulaGroup();
  }

  /** A cell's formula as Excel would paste it so many rows lower. */
  private String movedDown(Cell cell, int rows) {
    String formula = cell.getCellFormula();
    String moved =
        rewrite(formula, FormulaType.CELL, workbook.getSheetIndex(sheet), part -> move(part, rows));
    return moved == null ? formula : moved;
  }

  private boolean move(Ptg part, int rows) {
    int lastRow = workbook.getSpreadsheetVersion().getLastRowIndex();
    if (part instanceof RefPtgBase cell && cell.isRowRelative()) {
      cell.setRow(Math.min(lastRow, cell.getRow() + rows));
    } else if (part instanceof AreaPtgBase area && area.getLastRow() < lastRow) {
      area.setFirstRow(area.getFirstRow() + (area.isFirstRowRelative() ? rows : 0));
      area.setLastRow(area.getLastRow() + (area.isLastRowRelative() ? rows : 0));
    }
    return true;
  }

  private void growRanges() {
    for (Sheet home : workbook) {
      int index = workbook.getSheetIndex(home);
      for (Row row : home) {
        int ownRow = home.equals(sheet) ? row.getRowNum() : -1;
        for (Cell cell : row) {
          String grown =
              hasFormula(cell) && cell.getCellFormula().contains(":")
                  ? rewrite(
                      cell.getCellFormula(), FormulaType.CELL, index, p -> grow(p, index, ownRow))
                  : null;
          if (grown != null) {
            cell.setCellFormula(grown);
          }
        }
      }
    }
    for (Name name : workbook.getAllNames()) {
      String formula = name.isFunctionName() ? null : name.getRefersToFormula();
      int index = name.getSheetIndex();
      String grown =
          formula == null
              ? null
              : rewrite(formula, FormulaType.NAMEDRANGE, index, part -> grow(part, index, -1));
      if (grown != null) {
        name.setRefersToFormula(grown);
      }
    }
  }

  /**
   * Extends a range that ends at the model row, or that starts below it if that row holds the
   * range's titles. A range across one row stays, and so does one that moves with its own row, as
   * that of a running total does.
   *
   * @param home the sheet of the formula
   * @param ownRow the row of the formula, or -1 if that is not on this sheet
   */
  private boolean grow(Ptg part, int home, int ownRow) {
    if (!(part instanceof AreaPtgBase area)
        || !isOnThisSheet(area, home)
        || (area.getFirstRow() == area.getLastRow()
            && area.getFirstColumn() != area.getLastColumn())) {
      return false;
    } else if (area.getLastRow() == model && !(ownRow == model && area.isLastRowRelative())) {
      area.setLastRow(model + count);
      return true;
    } else if (area.getFirstRow() == model + count + 1
        && !(area.isFirstRowRelative() && ownRow > model && ownRow <= area.getLastRow())
        && IntStream.rangeClosed(area.getFirstColumn(), area.getLastColumn())
            .allMatch(this::hasTitle)) {
      area.setFirstRow(model + 1);
      return true;
    }
    return false;
  }

  private boolean hasTitle(int column) {
    Row row = sheet.getRow(model);
    Cell cell = row == null ? null : row.getCell(column);
    return cell != null && cell.getCellType() == CellType.STRING;
  }

  private boolean isOnThisSheet(AreaPtgBase area, int home) {
    if (area instanceof Area3DPxg named) {
      return named.getExternalWorkbookNumber() < 0
          && named.getLastSheetName() == null
          && sheet.getSheetName().equalsIgnoreCase(named.getSheetName());
    } else if (area instanceof Area3DPtg numbered) {
      FormulaRenderingWorkbook names = (FormulaRenderingWorkbook) parsing;
      return sheet
          .getSheetName()
          .equals(names.getSheetFirstNameByExternSheet(numbered.getExternSheetIndex()));
    }
    return home == workbook.getSheetIndex(sheet);
  }

  /** The formula after an edit of each of its parts, or null if no edit says that it applied. */
  private @Nullable String rewrite(
      String formula, FormulaType type, int home, Predicate<Ptg> edit) {
    List<String> verbatim = new ArrayList<>();
    String masked =
        VERBATIM
            .matcher(formula)
            .replaceAll(
                found -> {
                  verbatim.add(found.group());
                  return "\"" + (verbatim.size() - 1) + "\"";
                });
    Ptg[] parts;
    try {
      parts = FormulaParser.parse(masked, parsing, type, home);
    } catch (FormulaParseException e) {
      if (home != workbook.getSheetIndex(sheet) && !formula.contains(sheet.getSheetName())) {
        return null;
      }
      throw new SplException(
          ErrorCode.UNSUPPORTED, "cannot adjust the formula =" + formula + " to new rows", e);
    }
    boolean edited = false;
    for (Ptg part : parts) {
      edited |= edit.test(part);
    }
    if (!edited) {
      return null;
    }
    return PLACEHOLDER
        .matcher(FormulaRenderer.toFormulaString((FormulaRenderingWorkbook) parsing, parts))
        .replaceAll(
            found -> Matcher.quoteReplacement(verbatim.get(Integer.parseInt(found.group(1)))));
  }
}
