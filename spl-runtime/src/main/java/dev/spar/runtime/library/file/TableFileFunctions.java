package dev.spar.runtime.library.file;

import dev.spar.adapters.dataset.DatasetSource;
import dev.spar.adapters.dataset.FileSet;
import dev.spar.adapters.dataset.FileSetReader;
import dev.spar.adapters.dataset.FormatFileSet;
import dev.spar.adapters.dataset.PartitionedSink;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.Glob;
import dev.spar.adapters.file.Storage;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.text.TextField;
import dev.spar.adapters.text.TextFileSet;
import dev.spar.adapters.text.TextOptions;
import dev.spar.adapters.text.TextRequest;
import dev.spar.adapters.text.TextSink;
import dev.spar.adapters.text.TextSource;
import dev.spar.adapters.text.TextStyle;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code T}, which reads and writes a table in the format that its file's extension names. */
public final class TableFileFunctions {
  private static final List<String> TEXT_EXTENSIONS = List.of("csv", "txt", "tsv");

  private TableFileFunctions() {}

  @SplFunction(
      form = "T(name; part)",
      doc =
          "The whole table in a file, pattern or folder, read by its extension; part is the separator or the sheet.",
      pure = false,
      loads = true)
  @Example(spl = "(T(\"a.csv\",[{id:1,n:2}]),T(\"a.csv\"))", gives = "[{id:1, n:2}]")
  public static @Nullable Object tableOfWholeFile(
      Object name,
      @Nullable Object part,
      @Option(letter = 'b', doc = "There are no titles.") boolean untitled,
      @Option(letter = 'c', doc = "Give a cursor.") boolean asCursor,
      @Option(letter = 'f', doc = "Add the field filename, with each row's file.")
          boolean withFileName,
      Location location,
      Context context) {
    return tableOfFile(name, List.of(), part, untitled, asCursor, withFileName, location, context);
  }

  @SplFunction(
      form = "T(name, fields, ...; part)",
      doc =
          "The table in a file, read by its extension; part is the separator or the sheet."
              + " If a sequence or cursor stands for the fields, it is written instead.",
      pure = false)
  @Example(spl = "(T(\"a.csv\",[{id:1,n:2}]),T(\"a.csv\",n))", gives = "[{n:2}]")
  public static @Nullable Object tableOfFile(
      Object name,
      List<Expr> fields,
      @Nullable Object part,
      @Option(letter = 'b', doc = "There are no titles.") boolean untitled,
      @Option(letter = 'c', doc = "Give a cursor.") boolean asCursor,
      @Option(letter = 'f', doc = "Add the field filename, with each row's file.")
          boolean withFileName,
      Location location,
      Context context) {
    DataFile file = fileNamed(name, context);
    List<FieldName> names = new ArrayList<>(fields.size());
    for (Expr field : fields) {
      names.add(nameOf(field));
    }
    Object data = fields.isEmpty() ? null : dataIn(fields.get(0), context);
    if (data == null || (fields.get(0) instanceof Name && hasField(file, names.get(0), part))) {
      TableFormat.Read read = new TableFormat.Read(!untitled, names, part);
      Storage.Entry stored = file.stat();
      FileSet set = filesOf(file, stored, withFileName);
      TableFormat format = set == null ? TableFormat.of(file) : null;
      Source rows =
          set != null
              ? dataset(set, read, withFileName)
              : format != null ? format.source(file, read) : single(file, stored, read);
      return asCursor ? new Cursor(rows, location, context) : rows;
    }
    List<NamedExpr> written = new ArrayList<>();
    for (FieldName field : names.subList(1, names.size())) {
      written.add(new NamedExpr(MemberExpr.field(field.name(), context), field));
    }
    return tableToFile(file, data, written, part, untitled, location, context);
  }

  @SplFunction(
      form = "T(target:data, value:name, ...; part)",
      doc =
          "Writes a sequence or cursor to a file or a pattern of partitions, in the format that its extension names.",
      pure = false)
  @Example(spl = "(T(\"a.txt\":[{id:1,n:2}],n),file(\"a.txt\").read())", gives = "\"n\\n2\"")
  public static @Nullable Object tableToFile(
      Object target,
      @Nullable Object data,
      List<NamedExpr> fields,
      @Nullable Object part,
      @Option(letter = 'b', doc = "There are no titles.") boolean untitled,
      Location location,
      Context context) {
    DataFile file = fileNamed(target, context);
    Exports.write(
        data == null ? Seq.empty() : data, fields, sink(file, !untitled, part), location, context);
    return null;
  }

  /** The rows of a file, pattern or folder, by the extension, with all their fields known. */
  public static Source source(DataFile file, TableFormat.Read read) {
    return source(file, read, false);
  }

  /** Likewise; a pattern or folder may have the field {@link DatasetSource#FILE_NAME} too. */
  public static Source source(DataFile file, TableFormat.Read read, boolean withFileName) {
    Storage.Entry stored = file.stat();
    FileSet set = filesOf(file, stored, false);
    return set == null ? single(file, stored, read) : dataset(set, read, withFileName);
  }

  /**
   * The files of a pattern or folder.
   *
   * @param evenOne whether a single file is a set too; if not, it gives null
   */
  static @Nullable FileSet filesOf(DataFile file, Storage.@Nullable Entry stored, boolean evenOne) {
    FileSet set =
        FileSet.of(
            file,
            stored,
            one -> TEXT_EXTENSIONS.contains(one.extension()) || TableFormat.of(one) != null);
    return set == null && evenOne
        ? new FileSet(file, List.of(file), new long[] {file.estimatedBytes()})
        : set;
  }

  private static Source dataset(FileSet set, TableFormat.Read read, boolean withFileName) {
    DataFile first = set.files().get(0);
    TableFormat format = TableFormat.of(first);
    if (format != null || read.part() == null) {
      set.requireAlike(file -> Objects.requireNonNullElse(TableFormat.of(file), file.extension()));
    } else {
      set.requireAlike(file -> TableFormat.of(file) == null);
    }
    FileSetReader reader =
        format != null
            ? new FormatFileSet(set, format, read.titles(), read.part())
            : new TextFileSet(
                set, textOptions(first, read), List.of(), separator(first, read.part()), true);
    return DatasetSource.of(set, reader, read, withFileName);
  }

  private static TextOptions textOptions(DataFile file, TableFormat.Read read) {
    return TextOptions.basic(read.titles(), isCsv(file), false, false, false);
  }

  private static Source single(
      DataFile file, Storage.@Nullable Entry stored, TableFormat.Read read) {
    TableFormat format = TableFormat.of(file);
    if (format != null) {
      return format.table(file, read);
    }
    List<TextField> fields = new ArrayList<>();
    for (FieldName name : read.fields()) {
      fields.add(new TextField(name, null, null));
    }
    TextOptions options = textOptions(file, read);
    TextRequest request =
        new TextRequest(file, options, fields, separator(file, read.part()), true);
    return new TextSource(request, read.segment(), read.segments())
        .expecting(stored == null ? 0 : stored.bytes());
  }

  /** Replaces a file, or those of a pattern, in the format that the extension names. */
  public static Sink sink(DataFile target, boolean titles, @Nullable Object part) {
    return PartitionedSink.orSingle(target, false, file -> singleSink(file, titles, part));
  }

  private static Sink singleSink(DataFile file, boolean titles, @Nullable Object part) {
    TableFormat format = TableFormat.of(file);
    return format != null
        ? format.sink(file, new TableFormat.Write(titles, part, false))
        : new TextSink(TextStyle.plain(titles, isCsv(file), false), separator(file, part))
            .to(file, false);
  }

  private static boolean isCsv(DataFile file) {
    return file.extension().equals("csv");
  }

  private static @Nullable String separator(DataFile file, @Nullable Object part) {
    if (part == null && !TEXT_EXTENSIONS.contains(file.extension())) {
      throw SplException.badArgument("the extension of " + file.name() + " names no known format")
          .hint("For text, give the separator, as in T(name;\",\").");
    } else if (part != null && !(part instanceof String)) {
      throw SplException.typeMismatch("a separator must be a string, not " + Values.describe(part));
    }
    return (String) part;
  }

  public static DataFile fileNamed(Object name, Context context) {
    if (name instanceof String text) {
      return DataFile.named(context.job(), text, null);
    } else if (name instanceof DataFile file) {
      return file;
    }
    throw SplException.typeMismatch("T needs a file name, not " + Values.describe(name));
  }

  private static FieldName nameOf(Expr field) {
    if (field instanceof Constant constant && constant.value() instanceof String text) {
      return FieldName.of(text);
    }
    String text = field.location().excerpt();
    return text.matches("#[1-9]\\d{0,8}")
        ? new FieldName(text, Integer.parseInt(text.substring(1)), false)
        : FieldName.of(field instanceof Name ? field.defaultName() : text);
  }

  /** The sequence or cursor that an argument stands for; null if it is the name of a field. */
  private static @Nullable Object dataIn(Expr argument, Context context) {
    if (nameOf(argument).number() > 0) {
      return null;
    }
    try {
      Object value = argument.eval(context);
      return value instanceof Seq || value instanceof Cursor ? value : null;
    } catch (SplException e) {
      if (argument instanceof Name) {
        return null;
      }
      throw e;
    }
  }

  /** A variable that happens to be named like a field must not make a read overwrite the file. */
  private static boolean hasField(DataFile file, FieldName name, @Nullable Object part) {
    try {
      return (Glob.isPattern(file.name()) || file.stat() != null)
          && source(file, new TableFormat.Read(true, List.of(), part), true)
              .fields()
              .contains(name.name());
    } catch (SplException unreadable) {
      return false;
    }
  }
}
