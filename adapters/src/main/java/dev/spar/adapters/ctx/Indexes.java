package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.parquet.ColumnType;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.adapters.parquet.Output;
import dev.spar.adapters.parquet.TableWriter;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.sort.Ordering;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;

/**
 * An index is a second copy of the rows, sorted by its fields, so that page statistics lead
 * straight to a range of them. Each row carries the place of its row group among its run's sources,
 * by which rows that have since been replaced are left out.
 */
final class Indexes {
  private static final String SOURCE = "#source";

  private Indexes() {}

  /** Drops the runs that are mostly stale, and makes runs for the row groups that have none. */
  static Derived refresh(Derived index, Table table, boolean all, Output out) {
    Set<Long> live = new HashSet<>(table.ids());
    List<Derived.Run> runs = new ArrayList<>(index.runs());
    runs.removeIf(
        run -> 2 * run.sources().stream().filter(live::contains).count() <= run.sources().size());
    long limit = out.job().memory().limit() / 3;
    for (List<Long> sources : index.withRuns(runs).newRuns(table, all, Indexes::bytes, limit)) {
      runs.add(new Derived.Run(sorted(table, sources, index.by(), out), sources));
    }
    return index.withRuns(runs);
  }

  private static long bytes(RowGroup group) {
    return group.getTotal_byte_size() + 8L * group.getNum_rows() * group.getColumnsSize();
  }

  private static Part sorted(Table table, List<Long> sources, List<String> by, Output out) {
    Part part = table.groupsWith(sources);
    ColumnarRows rows = part.load(out.written());
    long[] places = new long[rows.size()];
    int from = 0;
    for (int place = 0; place < sources.size(); place++) {
      int to = from + (int) part.groups().get(place).getNum_rows();
      Arrays.fill(places, from, to, place);
      from = to;
    }
    ColumnarRows marked =
        rows.beside(new ColumnarRows(new Column[] {new WordColumn(Type.INT, places)}, rows.size()));
    int[] order =
        Ordering.ascending(
            LeadingKeys.of(rows.pick(part.positions(by)), by.size()), rows.size(), out.job());
    TableWriter writer = Part.writer(out, ColumnType.unknown(withSource(part.shape())));
    for (int at = 0; at < order.length; at += Thresholds.PAGE_ROWS) {
      int end = Math.min(order.length, at + Thresholds.PAGE_ROWS);
      writer.add(marked.gather(Arrays.copyOfRange(order, at, end)));
    }
    return Part.finish(writer);
  }

  private static Shape withSource(Shape shape) {
    return Shape.of(Stream.concat(shape.names().stream(), Stream.of(SOURCE)).toList());
  }

  /** All the table's rows, in no fixed order. */
  static Operator scan(
      Derived index,
      Table table,
      FileBytes file,
      Shape fields,
      Narrowing narrowing,
      Execution run) {
    Set<Long> live = new HashSet<>(table.ids());
    List<Operator> scans = new ArrayList<>();
    for (Derived.Run part : index.runs()) {
      if (live.containsAll(part.sources())) {
        scans.add(part.rows().scan(file, fields, narrowing, run));
      } else {
        List<Boolean> current = part.sources().stream().map(live::contains).toList();
        Operator marked = part.rows().scan(file, withSource(fields), narrowing, run);
        scans.add(
            Operators.map(
                marked, batch -> current(ColumnarRows.of(batch), current).toBatch(fields, run)));
      }
    }
    scans.add(table.groupsWith(index.uncovered(table)).scan(file, fields, narrowing, run));
    return new Concatenation().open(scans, run);
  }

  private static ColumnarRows current(ColumnarRows marked, List<Boolean> currentSources) {
    int last = marked.width() - 1;
    Column places = marked.column(last);
    int[] kept =
        IntStream.range(0, marked.size())
            .filter(row -> currentSources.get((int) ((WordColumn) places).words()[row]))
            .toArray();
    return marked.pick(Ints.range(0, last)).gather(kept);
  }
}
