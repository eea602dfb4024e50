package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Composite tables for {@code T}. */
public final class CtxFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("ctx");
  }

  @Override
  public Source source(DataFile file, Read read) {
    CompositeTable table = CompositeTable.of(file);
    Table current = table.current();
    List<String> names =
        FieldChoice.names(FieldChoice.positions(read.fields(), current.shape()), current.shape());
    return new CtxSource(
        table,
        CtxSource.keyed(names, names, current.keyNames()),
        Narrowing.toSegment(read.segment(), read.segments()),
        null);
  }

  /** The new table has no key, since nothing says that the rows are in any order. */
  @Override
  public Sink sink(DataFile file, Write write) {
    if (write.appends()) {
      return new TableChanges(CompositeTable.of(file), null).appending(false);
    }
    return new FieldUnion(
        (rows, run) -> {
          try (Pull<Batch> batches = run.read(rows)) {
            Transaction.create(file, true, out -> fill(batches, out));
          }
        });
  }

  private static Table fill(Pull<Batch> batches, Output out) {
    for (Batch first = batches.next(); first != null; first = batches.next()) {
      Shape shape = ColumnarRows.shapeOf(first);
      if (shape != null) {
        Table empty = Table.empty("", 0, shape);
        Supplier<@Nullable ColumnarRows> head =
            ChangeMerge.once(ColumnarRows.of(first.column(), shape));
        Supplier<@Nullable ColumnarRows> tail = TableChanges.ascending(batches, empty);
        Supplier<@Nullable ColumnarRows> all =
            () -> {
              ColumnarRows rows = head.get();
              return rows != null ? rows : tail.get();
            };
        return new ChangeMerge(empty, ChangeMerge.Mode.APPEND, 0, all, out).run(0);
      }
    }
    return Table.empty("", 0, ColumnarRows.PLAIN_VALUES);
  }
}
