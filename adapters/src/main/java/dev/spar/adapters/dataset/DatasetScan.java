package dev.spar.adapters.dataset;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * One scan of a dataset. A large file is cut into morsels by its own format. A run of small files
 * is one morsel, so that they are opened in parallel too and make batches of the usual size.
 */
final class DatasetScan {
  private final Dataset dataset;
  private final Shape shape;
  private final List<KeyRange> ranges;
  private final Execution run;
  private final FileSetReader.Scan reader;

  DatasetScan(Dataset dataset, Shape shape, List<KeyRange> ranges, Execution run) {
    this.dataset = dataset;
    this.shape = shape;
    this.ranges = ranges;
    this.run = run;
    List<String> wanted = dataset.stored.only(Set.copyOf(shape.names())).names();
    reader = dataset.reader.scan(dataset.stored, wanted, run);
  }

  /** The rows of these files. The first batch has none, and carries the structure. */
  Operator of(int[] files) {
    List<Operator> streams = new ArrayList<>();
    streams.add(Operators.of(batchOf(rowsOf(0, Column.empty()))));
    for (int from = 0; from < files.length; ) {
      int to = endOfSmallFiles(files, from);
      streams.add(to == from ? large(files[from]) : small(Arrays.copyOfRange(files, from, to)));
      from = Math.max(to, from + 1);
    }
    return Operators.concat(streams);
  }

  private int endOfSmallFiles(int[] files, int from) {
    long rows = 0;
    long bytes = 0;
    int end = from;
    for (; end < files.length && end - from < Thresholds.FILES_A_MORSEL; end++) {
      rows += dataset.rows(files[end]);
      bytes += dataset.set.bytes()[files[end]];
      if (rows > run.batchRows() || bytes > Thresholds.SMALL_FILES_BYTES) {
        break;
      }
    }
    return run.batchRows() < Thresholds.EXACT_BATCH_ROWS ? from : end;
  }

  private Operator large(int file) {
    return Operators.deferred(
        Operators.scan(null, 1),
        () ->
            Operators.map(
                open(file, run),
                batch -> batch.size() == 0 ? null : batchOf(rowsOf(file, batch.column()))));
  }

  private Operator small(int[] files) {
    Queue<Task> only = new ArrayDeque<>();
    only.add(
        () -> {
          List<ColumnarRows> parts = new ArrayList<>();
          for (int file : files) {
            Execution own = new Execution(run.job());
            own.readInTurn();
            try (Pull<Batch> batches = own.read(open(file, own))) {
              for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                if (batch.size() > 0) {
                  parts.add(rowsOf(file, batch.column()));
                }
              }
            }
          }
          return parts.isEmpty() ? null : batchOf(ColumnarRows.concat(parts));
        });
    return Operators.of(only::poll, only::clear);
  }

  /** A file's statistics say nothing of a column whose values become text. */
  private Operator open(int file, Execution execution) {
    dataset.requireReadable(file);
    List<KeyRange> own = new ArrayList<>(ranges);
    own.removeIf(
        range ->
            !dataset.stores(file, range.field())
                || dataset.unitedType(range.field()) == Type.STRING);
    return reader.open(file, own, execution);
  }

  private ColumnarRows rowsOf(int file, Column records) {
    Column[] columns = Columns.fields(records, shape);
    for (int i = 0; i < columns.length; i++) {
      String field = shape.name(i);
      Type type = dataset.unitedType(field);
      Object inName = dataset.stores(file, field) ? null : dataset.valueInName(file, field);
      columns[i] =
          inName != null
              ? Column.repeat(TypeUnion.convert(inName, type), records.size())
              : TypeUnion.convert(columns[i], type);
      FieldStatistics known = dataset.statistics().get(field);
      if (columns[i].type() == Type.NULL && known != null && known.type().isScalar()) {
        columns[i] = Column.nulls(known.type(), records.size());
      }
    }
    return new ColumnarRows(columns, records.size());
  }

  private Batch batchOf(ColumnarRows rows) {
    return rows.toBatch(shape, run);
  }
}
