package dev.spar.runtime.library.format;

import dev.spar.adapters.excel.CellGrids;
import dev.spar.adapters.excel.CellName;
import dev.spar.adapters.excel.OpenWorkbook;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.NullWords;
import org.jspecify.annotations.Nullable;

/** Opens, edits and saves Excel workbooks. */
public final class WorkbookFunctions {
  /** Starts the examples: {@code x} is an open workbook whose A1 and B1 hold 1 and 2. */
  private static final String OPEN = "(f=file(\"a.xlsx\"), f.xlsexport@w([[1,2]]), x=f.xlsopen(), ";

  private WorkbookFunctions() {}

  @SplFunction(
      form = "f.xlsopen(password)",
      doc =
          "Opens a workbook, which is also a table of its sheets: stname, nrows, ncols. The file"
              + " changes only by xlswrite.",
      pure = false)
  @Example(spl = OPEN + "x.(stname))", gives = "[\"Sheet1\"]")
  public static OpenWorkbook xlsopen(
      DataFile file,
      @Nullable String password,
      @Option(letter = 'r', doc = "Only to be read.") boolean reading,
      @Option(letter = 'w', doc = "A new workbook, streamed, that xlsclose saves.")
          boolean writing) {
    if (reading && writing) {
      throw SplException.badArgument("xlsopen takes @r or @w, not both");
    }
    return writing
        ? OpenWorkbook.create(file, password)
        : OpenWorkbook.open(file, password, reading);
  }

  @SplFunction(
      form = "f.xlswrite(workbook, password)",
      doc = "Saves an open workbook as the file, with its formulas computed afresh.",
      pure = false)
  @Example(spl = OPEN + "x.xlscell(\"A1\";7), f.xlswrite(x), f.xlsimport@w())", gives = "[[7, 2]]")
  public static @Nullable Object xlswrite(
      DataFile file, OpenWorkbook workbook, @Nullable String password) {
    workbook.saveAs(file, password);
    return null;
  }

  @SplFunction(
      form = "xo.xlsclose()",
      doc = "Saves and ends a workbook that was opened by xlsopen@w.",
      pure = false)
  @Example(
      spl =
          "(f=file(\"a.xlsx\"), x=f.xlsopen@w(), x.xlsexport([1]), x.xlsclose(), f.xlsimport@w())",
      gives = "[[1]]")
  public static @Nullable Object xlsclose(OpenWorkbook workbook) {
    workbook.close();
    return null;
  }

  @SplFunction(
      form = "xo.xlscell(first:last, sheet)",
      doc = "A cell such as \"B3\" as text, or a range with tabs and line ends.",
      pure = false)
  @Example(spl = OPEN + "x.xlscell(\"B1\"))", gives = "\"2\"")
  public static @Nullable Object xlscell(
      OpenWorkbook workbook,
      String first,
      @Nullable String last,
      @Nullable Object sheet,
      @Option(letter = 'w', doc = "Give a sequence of rows of values.") boolean asGrid,
      @Option(letter = 'p', doc = "With @w, give columns instead of rows.") boolean transposed,
      @Option(letter = 'n', doc = "Trim text.") boolean trims,
      @Option(letter = 'g', doc = "Give the picture at the cell, as a blob.") boolean picture) {
    CellName corner = CellName.parse(first);
    if (picture) {
      return workbook.picture(sheet, corner);
    }
    Seq grid = workbook.read(sheet, corner, last == null ? corner : CellName.parse(last), trims);
    return !asGrid ? CellGrids.text(grid) : transposed ? CellGrids.transpose(grid) : grid;
  }

  @SplFunction(
      form = "xo.xlscell(first:last, sheet; content)",
      doc =
          "Writes from a cell on, keeping styles: a value, a sequence of rows, or a string that is"
              + " split at line ends and tabs and typed. With no cell, renames the sheet.",
      pure = false)
  @Example(spl = OPEN + "x.xlscell(\"A2\";\"3\\t4\"), x.xlsimport@w())", gives = "[[1, 2], [3, 4]]")
  public static @Nullable Object xlscellWrite(
      OpenWorkbook workbook,
      @Nullable String first,
      @Nullable String last,
      @Nullable Object sheet,
      @Nullable Object content,
      @Option(letter = 'i', doc = "Insert new rows after the cell's row.") boolean inserts,
      @Option(letter = 'p', doc = "The members are columns instead of rows.") boolean transposed,
      @Option(letter = 'g', doc = "The content is a picture, as a blob.") boolean picture,
      Context context) {
    if (first == null) {
      if (!(content instanceof String name)) {
        throw SplException.badArgument("xlscell needs a cell to write, or a sheet's new name");
      }
      workbook.rename(sheet, name);
      return null;
    }
    CellName from = CellName.parse(first);
    CellName to = last == null ? null : CellName.parse(last);
    if (picture) {
      if (!(content instanceof byte[] image)) {
        throw SplException.typeMismatch("a picture must be a blob, as read@b gives");
      }
      workbook.putPicture(sheet, from, to == null ? from : to, image);
    } else {
      Seq grid =
          content instanceof String text
              ? CellGrids.parse(text, NullWords.of(context.job().settings()))
              : content instanceof Seq rows ? rows : Seq.of(content);
      workbook.write(sheet, from, to, transposed ? CellGrids.transpose(grid) : grid, inserts);
    }
    return null;
  }
}
