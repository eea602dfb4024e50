package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.ScanFilter;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Cuts row groups into morsels, leaving out those that statistics rule out. */
final class TableScan implements Operator {
  private static final int LONG_TABLE_BATCHES = 16;

  private final FileBytes file;
  private final ParquetTable table;
  private final List<Node> fields = new ArrayList<>();
  private final Shape shape;
  private final @Nullable ScanFilter scanFilter;
  private final @Nullable TestOrder testOrder;
  private final Execution run;
  private final PageBuffers scratch = new PageBuffers();
  private final Map<Node.Leaf, List<List<KeyRange>>> ranges = new LinkedHashMap<>();
  private final Iterator<RowGroup> groups;
  private final long firstRow;
  private final long endRow;

  private final Map<Integer, Chunk> chunks = new HashMap<>();
  private RowGroup group = new RowGroup();
  private long groupStart;
  private long row;
  private long rowsEnd;
  private int morselRows;
  private int morsels;

  TableScan(
      FileBytes file,
      ParquetTable table,
      int[] positions,
      Shape shape,
      Narrowing narrowing,
      Execution run) {
    this.file = file;
    this.table = table;
    this.shape = shape;
    this.scanFilter = narrowing.scanFilter();
    testOrder = scanFilter == null ? null : new TestOrder(scanFilter);
    this.run = run;
    for (int position : positions) {
      fields.add(table.field(position));
    }
    for (List<KeyRange> alternatives : narrowing.ranges()) {
      int position = table.shape().indexOf(alternatives.get(0).field());
      if (position >= 0 && table.field(position) instanceof Node.Leaf leaf) {
        ranges.computeIfAbsent(leaf, absent -> new ArrayList<>()).add(alternatives);
      }
    }
    groups = table.groups().iterator();
    firstRow = rowsBefore(narrowing.segment() - 1, narrowing.segments());
    endRow = rowsBefore(narrowing.segment(), narrowing.segments());
  }

  private long rowsBefore(int segment, int segments) {
    long rows = table.rows();
    return rows / segments * segment + rows % segments * segment / segments;
  }

  /** The file is its opener's to close. */
  @Override
  public void close() {}

  @Override
  public @Nullable Task next() {
    while (row < rowsEnd || nextGroup()) {
      run.job().checkCancelled();
      long from = row;
      row = Math.min(rowsEnd, (from / morselRows + 1) * morselRows);
      Task morsel = morsel(from, row);
      if (morsel != null) {
        return morsel;
      }
    }
    if (morsels++ > 0) {
      return null;
    }
    Shape kept = scanFilter == null ? shape : shape.only(scanFilter.kept());
    Column[] columns = new Column[kept.size()];
    Arrays.setAll(
        columns,
        i ->
            fields
                .get(scanFilter == null ? i : shape.indexOf(kept.name(i)))
                .none(run.job().zone()));
    Seq none = run.table(kept, columns, 0);
    return Batch.of(scanFilter == null ? none : new Seq(none.column()));
  }

  private boolean nextGroup() {
    while (groups.hasNext()) {
      groupStart += group.getNum_rows();
      group = groups.next();
      chunks.clear();
      long from = Math.max(0, firstRow - groupStart);
      long to = Math.min(group.getNum_rows(), endRow - groupStart);
      if (from < to && ranges.keySet().stream().allMatch(this::groupMayMeet)) {
        row = from;
        rowsEnd = to;
        morselRows = morselRows();
        return true;
      }
    }
    return false;
  }

  private boolean groupMayMeet(Node.Leaf leaf) {
    Statistics statistics = group.getColumns().get(leaf.column()).getMeta_data().getStatistics();
    return mayMeet(leaf, statistics, group.getNum_rows());
  }

  private boolean mayMeet(Node.Leaf leaf, @Nullable Statistics statistics, long count) {
    if (statistics == null) {
      return true;
    }
    Bounds bounds = new Bounds(statistics, count, leaf, table.isWrittenHere());
    return ranges.getOrDefault(leaf, List.of()).stream().allMatch(bounds::mayMeet);
  }

  /**
   * Fewer where rows are wide; a power of two, so as to end where Spar's own pages do. A long table
   * has longer morsels, which seldom need to share the large pages of other writers.
   */
  private int morselRows() {
    double bytes = 1;
    for (Node field : fields) {
      for (Node.Leaf leaf : field.leaves()) {
        ColumnMetaData meta = group.getColumns().get(leaf.column()).getMeta_data();
        bytes += Math.max(8.0 * meta.getNum_values(), (double) meta.getTotal_uncompressed_size());
      }
    }
    int fitting =
        (int) Math.max(1, Thresholds.PARQUET_MORSEL_BYTES / (bytes / group.getNum_rows()));
    int batches =
        !table.isWrittenHere() && table.rows() / run.batchRows() >= LONG_TABLE_BATCHES ? 4 : 1;
    return Math.min(batches * run.batchRows(), Integer.highestOneBit(fitting));
  }

  private @Nullable Task morsel(long from, long to) {
    Map<Integer, List<Chunk.Piece>> pieces = new HashMap<>();
    for (Node.Leaf leaf : ranges.keySet()) {
      if (take(leaf, true, from, to, pieces).stream()
          .noneMatch(piece -> mayMeet(leaf, piece.page().statistics(), piece.page().size()))) {
        return null;
      }
    }
    for (Node field : fields) {
      for (Node.Leaf leaf : field.leaves()) {
        take(leaf, field instanceof Node.Leaf, from, to, pieces);
      }
    }
    Morsel morsel = new Morsel(file, shape, fields, pieces, (int) (to - from), morsels++, run);
    TestOrder order = testOrder;
    return order == null ? morsel::all : () -> new MorselFilter(morsel, order).passing();
  }

  private List<Chunk.Piece> take(
      Node.Leaf leaf,
      boolean wholeField,
      long from,
      long to,
      Map<Integer, List<Chunk.Piece>> into) {
    Chunk chunk =
        chunks.computeIfAbsent(
            leaf.column(), absent -> new Chunk(file, scratch, leaf, wholeField, group));
    return into.computeIfAbsent(leaf.column(), absent -> chunk.take(from, to));
  }
}
