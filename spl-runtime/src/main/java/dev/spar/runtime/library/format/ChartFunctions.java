package dev.spar.runtime.library.format;

import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.chart.ChartData;
import dev.spar.chart.ChartData.Variable;
import dev.spar.chart.ChartImage;
import dev.spar.chart.ChartKind;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.runtime.library.file.Exports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Charts as SVG and PNG pictures. The drawing libraries load when one is first drawn. */
public final class ChartFunctions {
  private static final int WIDTH = 720;
  private static final int HEIGHT = 400;
  private static final int SMALLEST = 100;
  private static final int LARGEST = 2000;

  private ChartFunctions() {}

  /** The options of {@code chart}. */
  public record Drawing(
      @Option(letter = 'b', doc = "Bars instead of lines.") boolean bars,
      @Option(letter = 's', doc = "A scatter chart: points instead of lines.") boolean scatter) {
    ChartKind kind() {
      if (bars && scatter) {
        throw SplException.badArgument("chart takes @b or @s, not both");
      }
      return bars ? ChartKind.BAR : scatter ? ChartKind.SCATTER : ChartKind.LINE;
    }
  }

  @SplFunction(
      form = "f.chart(data, value:name, ...; title; width:height)",
      doc =
          "Writes a line chart of a sequence or a cursor to an .svg or .png file. The first value"
              + " runs along the bottom, and each other is a series. With no values, those are the"
              + " first field and the other fields of numbers.",
      pure = false)
  @Example(
      spl = "(f=file(\"a.svg\"), f.chart(to(5),~:n,~*~:square), pos(f.read(),\">square<\")>0)",
      gives = "true")
  public static @Nullable Object chart(
      DataFile file,
      Object data,
      List<NamedExpr> fields,
      @Nullable String title,
      @Nullable Integer width,
      @Nullable Integer height,
      Drawing options,
      Location location,
      Context context) {
    boolean svg = file.extension().equals("svg");
    if (!svg && !file.extension().equals("png")) {
      throw SplException.badArgument(file.name() + " must end in .svg or .png");
    }
    file.writable();
    ChartData plotted = read(data, fields, options.kind(), location, context);
    byte[] picture = draw(options.kind(), plotted, title, width, height, svg);
    AtomicWrite.replace(file, out -> out.write(picture));
    return null;
  }

  @SplFunction(
      form = "A.chart(value:name, ...; title; width:height)",
      doc = "The same chart as a PNG blob, which xlscell@g puts into a workbook.",
      pure = false)
  @Example(spl = "left(base64([3,1,2].chart@b()),5)", gives = "\"iVBOR\"")
  public static byte[] chartBlob(
      Seq members,
      List<NamedExpr> fields,
      @Nullable String title,
      @Nullable Integer width,
      @Nullable Integer height,
      Drawing options,
      Location location,
      Context context) {
    ChartData plotted = read(members, fields, options.kind(), location, context);
    return draw(options.kind(), plotted, title, width, height, false);
  }

  private static ChartData read(
      Object data, List<NamedExpr> fields, ChartKind kind, Location location, Context context) {
    List<@Nullable Object> members = new ArrayList<>();
    Exports.write(
        data,
        fields,
        (rows, run) -> {
          members.clear();
          try (Pull<Batch> batches = run.read(rows)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
              for (int i = batch.from(); i < batch.to(); i++) {
                members.add(batch.members().get(i));
              }
              requireAtMost(kind.mostRows(), members.size(), kind);
            }
          }
        },
        location,
        context);
    if (members.isEmpty()) {
      throw SplException.badArgument("there are no rows to chart");
    }
    ChartData plotted = choose(columns(members), !fields.isEmpty(), members.size());
    requireAtMost(kind.mostRows(plotted), members.size(), kind);
    return plotted;
  }

  private static void requireAtMost(int most, int rows, ChartKind kind) {
    if (rows > most) {
      String name = kind.title().toLowerCase(Locale.ROOT);
      throw new SplException(
              ErrorCode.LIMIT, "this " + name + " chart holds at most " + most + " rows")
          .hint("Group the rows first, or take some of them.");
    }
  }

  /** Records go by name; other members are one column. */
  private static List<Variable> columns(List<@Nullable Object> members) {
    Map<String, List<@Nullable Object>> columns = new LinkedHashMap<>();
    for (int row = 0; row < members.size(); row++) {
      if (members.get(row) instanceof Rec record) {
        for (int field = 0; field < record.shape().size(); field++) {
          String name = record.shape().name(field);
          if (record.shape().indexOf(name) != field) {
            throw SplException.badArgument("two of the chart's values are named " + name)
                .hint("Give each its own name, as in x:name.");
          }
          column(columns, name, members.size()).set(row, record.get(field));
        }
      } else if (members.get(row) != null) {
        column(columns, "value", members.size()).set(row, members.get(row));
      }
    }
    return columns.entrySet().stream().map(e -> new Variable(e.getKey(), e.getValue())).toList();
  }

  private static List<@Nullable Object> column(
      Map<String, List<@Nullable Object>> columns, String name, int rows) {
    return columns.computeIfAbsent(name, added -> Arrays.asList(new @Nullable Object[rows]));
  }

  private static ChartData choose(List<Variable> columns, boolean listed, int rows) {
    Variable x = columns.size() > 1 ? columns.get(0) : Variable.positions(rows);
    List<Variable> series = new ArrayList<>();
    for (Variable column : columns.subList(columns.size() > 1 ? 1 : 0, columns.size())) {
      List<?> values = column.values();
      Object stray =
          values.stream().filter(v -> v != null && !(v instanceof Number)).findFirst().orElse(null);
      boolean wanted = listed || values.stream().anyMatch(Number.class::isInstance);
      if (wanted && stray != null) {
        throw SplException.typeMismatch(
            "the series " + column.name() + " must be numbers, but has " + Values.describe(stray));
      } else if (wanted) {
        series.add(column);
      }
    }
    if (series.isEmpty() || series.size() > ChartData.MOST_SERIES) {
      throw SplException.badArgument(
              "a chart needs 1 to %s series of numbers, not %s"
                  .formatted(ChartData.MOST_SERIES, series.size()))
          .hint("List what runs along the bottom, and then the series.");
    }
    return new ChartData(x, series, ChartFunctions::label);
  }

  private static String label(Object value) {
    Object key = value instanceof Rec record && record.shape().hasKey() ? record.key() : value;
    return Texts.exact(Objects.requireNonNullElse(key, value));
  }

  private static byte[] draw(
      ChartKind kind,
      ChartData data,
      @Nullable String title,
      @Nullable Integer width,
      @Nullable Integer height,
      boolean svg) {
    try {
      ChartImage image =
          new ChartImage(kind, data, title, size(width, WIDTH), size(height, HEIGHT));
      return svg ? image.svg() : image.png();
    } catch (IOException e) {
      throw new SplException(ErrorCode.IO, "cannot draw the chart: " + e.getMessage(), e);
    } catch (LinkageError | InternalError e) {
      throw new SplException(ErrorCode.UNSUPPORTED, "this Java cannot draw: " + e.getMessage(), e)
          .hint("Charts need the libraries jfreechart and batik-svggen, and a font.");
    }
  }

  private static int size(@Nullable Integer given, int usual) {
    if (given != null && (given < SMALLEST || given > LARGEST)) {
      throw SplException.badArgument(
          "a chart is %s to %s points wide and high, not %s".formatted(SMALLEST, LARGEST, given));
    }
    return given == null ? usual : given;
  }
}
