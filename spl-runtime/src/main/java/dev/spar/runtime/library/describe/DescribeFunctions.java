package dev.spar.runtime.library.describe;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.table.Reported;
import dev.spar.adapters.table.Reported.Remark;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Values;
import dev.spar.runtime.interpret.Activation;
import dev.spar.runtime.library.file.TableFileFunctions;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A first look at a table. */
public final class DescribeFunctions {
  private DescribeFunctions() {}

  @SplFunction(
      form = "describe(table; part)",
      doc =
          "For each column of a table, or of a file as T reads it: the type, the counts of values,"
              + " nulls and distinct values, the least and the greatest.",
      pure = false)
  @Example(
      spl = "describe([{n:3},{n:null},{n:5}])",
      gives = "[{column:\"n\", type:\"int\", values:2, nulls:1, distinct:2, least:3, greatest:5}]")
  public static Seq describe(
      Object table, @Nullable Object part, Location location, Context context) {
    Source source = table instanceof Seq ? null : source(table, part, context);
    Supplier<Cursor> rows =
        () ->
            source == null
                ? new Cursor(Plan.of((Seq) table), context)
                : new Cursor(source, location, context);
    Map<String, ColumnSummary> summaries = new LinkedHashMap<>();
    (source == null ? List.<String>of() : source.fields())
        .forEach(name -> summaries.put(name, new ColumnSummary()));
    try (Cursor cursor = rows.get()) {
      for (Seq batch = cursor.fetchBatch(); batch != null; batch = cursor.fetchBatch()) {
        add(batch, summaries);
      }
    }
    Store all =
        new Store(Shape.of("column", "type", "values", "nulls", "distinct", "least", "greatest"));
    boolean isEmpty = summaries.values().stream().allMatch(summary -> summary.filled() == 0);
    Seq distinct = isEmpty ? null : distinctCounts(rows.get(), summaries.size(), location, context);
    summaries.forEach(
        (name, summary) -> {
          long counted =
              distinct == null
                  ? 0
                  : ((Number) Objects.requireNonNull(distinct.get(all.size()))).longValue();
          all.append(
              name,
              summary.type(),
              Values.narrow(summary.filled()),
              Values.narrow(summary.nulls()),
              Values.narrow(counted + (summary.hasFalse() ? 1 : 0)),
              summary.bound(false),
              summary.bound(true));
        });
    return Seq.table(all);
  }

  private static void add(Seq batch, Map<String, ColumnSummary> summaries) {
    Shape shape = batch.shape();
    if (shape != null && summaries.isEmpty()) {
      shape.names().forEach(name -> summaries.put(name, new ColumnSummary()));
    }
    if (shape == null || !shape.names().equals(List.copyOf(summaries.keySet()))) {
      throw SplException.typeMismatch(
          "describe needs records that all have the same fields, each named once");
    }
    Iterator<ColumnSummary> columns = summaries.values().iterator();
    for (Column values : Columns.fields(batch.column(), shape)) {
      columns.next().add(values);
    }
  }

  /** By {@code icount}, which spills, and leaves out false. */
  private static Seq distinctCounts(Cursor rows, int columns, Location location, Context context) {
    String counts =
        IntStream.rangeClosed(1, columns)
            .mapToObj(i -> ",icount(#" + i + ")")
            .collect(Collectors.joining());
    return (Seq)
        Objects.requireNonNull(
            Activation.eval(
                context, location, "?.total(count(1)" + counts + ").to(2,)", List.of(rows)));
  }

  @SplFunction(
      form = "describe(file; part)",
      when = "r",
      doc = "How T reads a file: its separator or sheet, its header, and the rows that it skips.",
      pure = false)
  @Example(
      spl = "(file(\"a.csv\").write([\"Sales\",\"id,n\",\"1,2\"]),describe@r(\"a.csv\").(what))",
      gives = "[\"format\", \"separator\", \"skipped: a title\", \"header\"]")
  public static Seq describeReading(Object file, @Nullable Object part, Context context) {
    Store all = new Store(Shape.of("row", "what", "text"));
    all.append(null, "format", TableFileFunctions.fileNamed(file, context).extension());
    if (source(file, part, context) instanceof Reported reported) {
      for (Remark remark : reported.remarks()) {
        all.append(
            remark.row() == null ? null : Values.narrow(remark.row()),
            remark.what(),
            remark.text());
      }
    }
    return Seq.table(all);
  }

  private static Source source(Object file, @Nullable Object part, Context context) {
    if (!(file instanceof String || file instanceof DataFile)) {
      throw SplException.typeMismatch(
          "describe needs a file or a table, not " + Values.describe(file));
    }
    return TableFileFunctions.source(
        TableFileFunctions.fileNamed(file, context), new TableFormat.Read(true, List.of(), part));
  }

  @SplFunction(
      form = "A.sample(count)",
      doc = "So many members drawn at random, none twice. After rand@s(seed) the draw repeats.",
      pure = false)
  @Example(spl = "to(100).sample(3).icount()", gives = "3")
  public static Seq sample(Seq members, int count, Location location, Context context) {
    return sampleCursor(new Cursor(Plan.of(members), context), count, location, context);
  }

  @SplFunction(
      form = "cs.sample(count)",
      doc = "So many members drawn at random from all of a cursor, holding little more than those.",
      pure = false)
  @Example(spl = "to(100).cursor().sample(3).len()", gives = "3")
  public static Seq sampleCursor(Cursor rows, int count, Location location, Context context) {
    if (count < 0) {
      throw SplException.badArgument("sample cannot draw " + count + " members");
    }
    Object drawn =
        Activation.eval(context, location, "?.total(top(" + count + ";rand()))", List.of(rows));
    return drawn instanceof Seq members ? members : Seq.empty();
  }
}
