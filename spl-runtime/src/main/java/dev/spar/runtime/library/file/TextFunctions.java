package dev.spar.runtime.library.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.dataset.DatasetSource;
import dev.spar.adapters.dataset.FileSet;
import dev.spar.adapters.dataset.FileSetReader;
import dev.spar.adapters.dataset.FormatFileSet;
import dev.spar.adapters.dataset.PartitionedSink;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.file.WantedKeys;
import dev.spar.adapters.text.OrderedTextSource;
import dev.spar.adapters.text.TextField;
import dev.spar.adapters.text.TextFileSet;
import dev.spar.adapters.text.TextOptions;
import dev.spar.adapters.text.TextRequest;
import dev.spar.adapters.text.TextSink;
import dev.spar.adapters.text.TextSource;
import dev.spar.adapters.text.TextStyle;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.PortableFunction;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import dev.spar.core.stream.Cursor;
import dev.spar.runtime.library.cursor.CursorFunctions;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reading and writing text tables. */
public final class TextFunctions {
  private TextFunctions() {}

  /** A listed field, written {@code name:type:pattern}. */
  public record Declared(FieldName name, @Nullable FieldName type, @Nullable String pattern) {}

  /** The option letters of {@code iselect} that say how to read the text. */
  public record SearchOptions(
      @Option(letter = 't', doc = "A header holds the field names.") boolean titles,
      @Option(letter = 'c', doc = "The file is CSV.") boolean comma,
      @Option(letter = 'q', doc = "A value in double quotes is a string.") boolean quotes,
      @Option(letter = 'o', doc = "Quotes are escaped by doubling.") boolean doubledQuotes,
      @Option(letter = 'e', doc = "A listed field that is missing is null.")
          boolean allowsMissing) {}

  @SplFunction(
      form = "f.import(name:type:pattern, ...; segment:segments, separator)",
      doc = "The file's rows as a table: the listed fields, or all. An empty file gives null.",
      hints = "m",
      pure = false)
  @Example(
      spl = "(file(\"a.csv\").write(\"id,pay\\n1,2.5\"),file(\"a.csv\").import@tc(pay,id:string))",
      gives = "[{pay:2.5, id:\"1\"}]")
  public static Source importFile(
      DataFile file,
      List<Declared> fields,
      @Nullable Integer segment,
      @Nullable Integer segments,
      @Nullable String separator,
      TextOptions options) {
    int count = segments == null ? 1 : segments;
    int which = segment == null ? 1 : segment;
    if ((segment == null) != (segments == null) || which < 1 || which > count) {
      throw SplException.badArgument("a segment is written k:n, with k from 1 to n")
          .hint("A separator comes after a comma, as in import(;,\"|\").");
    }
    FileSet set = TableFileFunctions.filesOf(file, file.stat(), false);
    TableFormat format =
        options.wholeLines() ? null : replacingText(set == null ? file : set.files().get(0));
    if (format == null && set == null) {
      return new TextSource(new TextRequest(file, options, typed(fields), separator), which, count);
    }
    List<FieldName> names = new ArrayList<>();
    for (Declared field : fields) {
      if (field.type != null && format != null) {
        throw SplException.badArgument(
            file.name() + " has types of its own, so none may be declared");
      }
      names.add(field.name);
    }
    TableFormat.Read read = new TableFormat.Read(true, names, separator, which, count);
    Source records;
    if (set == null) {
      records = Objects.requireNonNull(format).source(file, read);
    } else {
      set.requireAlike(one -> Objects.requireNonNullElse(TableFormat.of(one), "text"));
      FileSetReader reader =
          format == null
              ? new TextFileSet(set, options, typed(fields), separator, false)
              : new FormatFileSet(set, format, true, separator);
      records = DatasetSource.of(set, reader, read, false);
    }
    if (format == null && options.sequences()) {
      return new ValuesSource(records.withFields(List.of("_1")));
    }
    return options.values() ? new ValuesSource(records) : records;
  }

  @SplFunction(
      form = "s.import(name:type:pattern, ...; separator)",
      doc = "The table that a string holds, read as a file would be.")
  @Example(spl = "\"a,b\\n1,x\".import@tc()", gives = "[{a:1, b:\"x\"}]")
  public static Source importString(
      String text,
      List<Declared> fields,
      @Nullable String separator,
      TextOptions options,
      Context context) {
    DataFile content =
        DataFile.readOnly(
            context.job(),
            "the text",
            "UTF-8",
            () -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    // One line without a header is a list of values, and has no columns to judge them by.
    boolean isList = !options.titles() && text.strip().lines().limit(2).count() < 2;
    DataFile read = isList ? content.readBy(content.rules().withoutTidying()) : content;
    return new TextSource(new TextRequest(read, options, typed(fields), separator));
  }

  @SplFunction(
      form = "f.cursor(name:type:pattern, ...; segment:segments, separator)",
      doc = "A cursor over the file's rows, which opens the file at its first read.",
      pure = false)
  @Example(
      spl = "(file(\"a.txt\").write([1,2,3]),file(\"a.txt\").cursor@i().fetch(2))",
      gives = "[1, 2]")
  public static Cursor cursorOfFile(
      DataFile file,
      List<Declared> fields,
      @Nullable Integer segment,
      @Nullable Integer segments,
      @Nullable String separator,
      TextOptions options,
      @Option(letter = 'm', doc = "A multi-cursor: n in place of k:n is its number of paths.")
          boolean multiple,
      @Option(letter = 'x', doc = "Delete the file when the cursor closes.") boolean deletes,
      Location location,
      Context context) {
    boolean countsPaths = multiple && segments == null;
    Source rows =
        importFile(file, fields, countsPaths ? null : segment, segments, separator, options);
    if (deletes && TableFileFunctions.filesOf(file, file.stat(), false) != null) {
      throw SplException.badArgument("cursor@x deletes one file, but " + file + " stands for many");
    }
    Cursor cursor = new Cursor(deletes ? new DeletingSource(rows, file) : rows, location, context);
    return countsPaths ? cursor.withPaths(CursorFunctions.pathCount(segment, context)) : cursor;
  }

  @SplFunction(
      form = "f.iselect(keys, key; name:type:pattern, ...; separator)",
      doc =
          "A cursor over the rows with one of these ascending keys, in a file that ascends by key.",
      pure = false)
  @Example(
      spl = "(file(\"a.txt\").write([1,3,5]),file(\"a.txt\").iselect([3,4],#1).fetch())",
      gives = "[{_1:3}]")
  public static Cursor iselectKeys(
      DataFile file,
      @Nullable Object keys,
      MemberExpr key,
      List<Declared> fields,
      @Nullable String separator,
      SearchOptions options,
      @Option(letter = 'r', doc = "Keys repeat: give every row of each.") boolean repeats,
      Location location,
      Context context) {
    if (keys == null) {
      throw SplException.badArgument("iselect needs a key, a sequence of keys or a range a:b");
    }
    WantedKeys wanted = WantedKeys.among(keys instanceof Seq many ? many : Seq.of(keys), repeats);
    return new Cursor(search(file, fields, separator, options, key, wanted), location, context);
  }

  @SplFunction(
      form = "f.iselect(low:high, key; name:type:pattern, ...; separator)",
      doc = "A cursor over the rows whose key is from low to high, in a file that ascends by key.",
      pure = false)
  @Example(
      spl = "(file(\"a.txt\").write([1,3,5]),file(\"a.txt\").iselect(2:,#1).fetch())",
      gives = "[{_1:3}, {_1:5}]")
  public static Cursor iselectRange(
      DataFile file,
      @Nullable Object low,
      @Nullable Object high,
      MemberExpr key,
      List<Declared> fields,
      @Nullable String separator,
      SearchOptions options,
      Location location,
      Context context) {
    WantedKeys wanted = WantedKeys.between(low, high);
    return new Cursor(search(file, fields, separator, options, key, wanted), location, context);
  }

  private static Source search(
      DataFile file,
      List<Declared> fields,
      @Nullable String separator,
      SearchOptions given,
      MemberExpr key,
      WantedKeys wanted) {
    TextOptions options =
        TextOptions.basic(
            given.titles, given.comma, given.quotes, given.doubledQuotes, given.allowsMissing);
    return new OrderedTextSource(
        new TextRequest(file, options, typed(fields), separator), key, wanted);
  }

  @SplFunction(
      form = "f.export(data, value:name, ...; separator)",
      doc = "Replaces the file with a sequence or a cursor: the listed values, or all fields.",
      pure = false)
  @Example(
      spl = "(file(\"a.csv\").export@tc([{id:1,name:\"a,b\"}]),file(\"a.csv\").read@n())",
      gives = "[\"id,name\", \"1,\\\"a,b\\\"\"]")
  public static @Nullable Object exportToFile(
      DataFile file,
      @Nullable Object data,
      List<NamedExpr> fields,
      @Nullable String separator,
      TextStyle style,
      @Option(letter = 'a', doc = "Append to the file.") boolean appends,
      Location location,
      Context context) {
    TableFormat format = TableFormat.of(file);
    boolean plain = data instanceof Seq members && members.shape() == null;
    boolean asksForText = separator != null || style.titles() || style.comma() || style.quotes();
    PortableFunction<DataFile, Sink> single =
        one ->
            format != null
                    && ((format.replacesText() && (!plain || format.storesPlainValues()))
                        || (appends && format.takesAppend(one, !plain, asksForText)))
                ? format.sink(one, new TableFormat.Write(true, separator, appends))
                : new TextSink(style, separator).to(one, appends);
    Sink sink = PartitionedSink.orSingle(file, appends, single);
    Object rows = data instanceof Seq members && fields.isEmpty() ? evened(members) : data;
    Exports.write(rows == null ? Seq.empty() : rows, fields, sink, location, context);
    return null;
  }

  @SplFunction(
      form = "A.export(value:name, ...; separator)",
      doc = "The text that exporting to a file would write, with a line end after every line.")
  @Example(spl = "[{id:1,pay:2.5}].export@tc()", gives = "\"id,pay\\n1,2.5\\n\"")
  public static String exportToString(
      Seq members,
      List<NamedExpr> fields,
      @Nullable String separator,
      TextStyle style,
      Location location,
      Context context) {
    StringBuilder text = new StringBuilder();
    Seq rows = fields.isEmpty() ? evened(members) : members;
    Exports.write(rows, fields, new TextSink(style, separator).to(text), location, context);
    return text.toString();
  }

  /** Pads a sequence of rows with nulls, so that every line has as many fields. */
  private static Seq evened(Seq members) {
    IntSummaryStatistics widths = new IntSummaryStatistics();
    for (Object member : members) {
      if (!(member instanceof Seq row)) {
        return members;
      }
      widths.accept(row.size());
    }
    if (widths.getMin() >= widths.getMax()) {
      return members;
    }
    List<Seq> rows = new ArrayList<>(members.size());
    for (Object member : members) {
      Seq row = (Seq) member;
      int[] places = Ints.range(0, widths.getMax());
      Arrays.fill(places, row.size(), places.length, -1);
      rows.add(row.gather(places));
    }
    return Seq.copyOf(rows);
  }

  private static @Nullable TableFormat replacingText(DataFile file) {
    TableFormat format = TableFormat.of(file);
    return format != null && format.replacesText() ? format : null;
  }

  private static List<TextField> typed(List<Declared> fields) {
    List<TextField> typed = new ArrayList<>(fields.size());
    for (Declared field : fields) {
      typed.add(
          TextField.of(field.name, field.type == null ? null : field.type.name(), field.pattern));
    }
    return typed;
  }
}
