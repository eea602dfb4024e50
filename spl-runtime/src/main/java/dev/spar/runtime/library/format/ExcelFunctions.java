package dev.spar.runtime.library.format;

import dev.spar.adapters.excel.CellGrids;
import dev.spar.adapters.excel.OpenWorkbook;
import dev.spar.adapters.excel.Region;
import dev.spar.adapters.excel.SheetSink;
import dev.spar.adapters.excel.SheetSource;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.NullWords;
import dev.spar.runtime.library.file.Exports;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole sheets of Excel workbooks, to tables and back. */
public final class ExcelFunctions {
  private ExcelFunctions() {}

  /** The options of {@code xlsimport}. */
  public record Reading(
      @Option(letter = 't', doc = "There is a header.") boolean titles,
      @Option(letter = 'b', doc = "Drop blank rows before and after the data.") boolean margins,
      @Option(letter = 'n', doc = "Trim text; what is then empty is null.") boolean trims,
      @Option(letter = 'c', doc = "Give a cursor.") boolean cursor,
      @Option(letter = 'w', doc = "Give a sequence of rows, each a sequence.") boolean grid,
      @Option(letter = 'p', doc = "With @w, give columns instead of rows.") boolean transposed,
      @Option(letter = 's', doc = "Give one string, with tabs and line ends.") boolean text) {
    Region region(@Nullable Object sheet, @Nullable Integer first, @Nullable Integer last) {
      return new Region(sheet, first == null ? 0 : first, last == null ? 0 : last, margins, trims);
    }
  }

  /** The options of {@code xlsexport}. */
  public record Writing(
      @Option(letter = 't', doc = "Write the field names first.") boolean titles,
      @Option(letter = 'a', doc = "Keep what is there, and add rows below it.") boolean appends,
      @Option(letter = 'w', doc = "The members are rows, each a sequence.") boolean grid,
      @Option(letter = 'p', doc = "With @w, the members are columns.") boolean transposed) {
    SheetSink toSheet(@Nullable Object sheet) {
      return new SheetSink(sheet, titles, appends, grid);
    }

    Object rows(Object data, Context context) {
      Object rows =
          grid && data instanceof String text
              ? CellGrids.parse(text, NullWords.of(context.job().settings()))
              : data;
      if (grid && transposed && !(rows instanceof Seq)) {
        throw SplException.typeMismatch("xlsexport@wp needs a sequence of columns");
      }
      return grid && transposed ? CellGrids.transpose((Seq) rows) : rows;
    }
  }

  @SplFunction(
      form = "f.xlsimport(fields, ...; sheet, first:last; password)",
      doc =
          "The rows of a sheet, given by name or number, as a table. Rows count from 1, or from"
              + " the end if negative.",
      hints = "x",
      pure = false)
  @Example(
      spl = "(f=file(\"a.xlsx\"), f.xlsexport@t([{n:1},{n:2}]), f.xlsimport@t())",
      gives = "[{n:1}, {n:2}]")
  public static Object xlsimport(
      DataFile file,
      List<FieldName> fields,
      @Nullable Object sheet,
      @Nullable Integer first,
      @Nullable Integer last,
      @Nullable String password,
      Reading options,
      Location location,
      Context context) {
    SheetSource source = SheetSource.of(file, password, options.region(sheet, first, last));
    return read(source, fields, options, location, context);
  }

  @SplFunction(
      form = "xo.xlsimport(fields, ...; sheet, first:last)",
      doc = "The rows of a sheet of an open workbook, with the changes made so far.",
      pure = false)
  @Example(
      spl = "(f=file(\"a.xlsx\"), f.xlsexport@t([{n:1}];\"s\"), f.xlsopen().xlsimport@t(;\"s\"))",
      gives = "[{n:1}]")
  public static Object xlsimportOpen(
      OpenWorkbook workbook,
      List<FieldName> fields,
      @Nullable Object sheet,
      @Nullable Integer first,
      @Nullable Integer last,
      Reading options,
      Location location,
      Context context) {
    SheetSource source = workbook.source(options.region(sheet, first, last));
    return read(source, fields, options, location, context);
  }

  private static Object read(
      SheetSource sheet,
      List<FieldName> fields,
      Reading options,
      Location location,
      Context context) {
    if (!options.grid() && !options.text()) {
      Source table = sheet.asTable(options.titles(), fields);
      return options.cursor() ? new Cursor(table, location, context) : table;
    } else if (options.cursor() || !fields.isEmpty() || (options.grid() && options.titles())) {
      throw SplException.badArgument("xlsimport@w and @s give plain cells")
          .hint("Leave out the fields, @t and @c.");
    }
    Seq grid =
        options.grid() && options.transposed() ? CellGrids.transpose(sheet.grid()) : sheet.grid();
    return options.grid() ? grid : CellGrids.text(grid);
  }

  @SplFunction(
      form = "f.xlsexport(data, value:name, ...; sheet; password)",
      doc = "Replaces the file with a workbook of one sheet that holds a sequence or a cursor.",
      hints = "c",
      pure = false)
  @Example(
      spl = "(f=file(\"a.xlsx\"), f.xlsexport@t([1,2],~*~:square), f.xlsimport@w())",
      gives = "[[\"square\"], [1], [4]]")
  public static @Nullable Object xlsexport(
      DataFile file,
      @Nullable Object data,
      List<NamedExpr> fields,
      @Nullable Object sheet,
      @Nullable String password,
      Writing options,
      @Option(letter = 'x', doc = "Write .xlsx whatever the extension.") boolean xlsx,
      Location location,
      Context context) {
    Sink sink = options.toSheet(sheet).toFile(file, !xlsx && SheetSink.isLegacy(file), password);
    Exports.write(
        options.rows(data == null ? Seq.empty() : data, context), fields, sink, location, context);
    return null;
  }

  @SplFunction(
      form = "xo.xlsexport(data, value:name, ...; sheet)",
      doc = "Writes a sheet of an open workbook, adding the sheet at the end if it is new.",
      pure = false)
  @Example(
      spl = "(x=file(\"a.xlsx\").xlsopen@w(), x.xlsexport([1,2];\"s\"), x.(nrows))",
      gives = "[2]")
  public static @Nullable Object xlsexportOpen(
      OpenWorkbook workbook,
      @Nullable Object data,
      List<NamedExpr> fields,
      @Nullable Object sheet,
      Writing options,
      Location location,
      Context context) {
    Sink sink = workbook.sink(options.toSheet(sheet));
    Exports.write(
        options.rows(data == null ? Seq.empty() : data, context), fields, sink, location, context);
    return null;
  }
}
