package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each batch of records once for each grouping set, with further fields.
 *
 * @param copied the fields that every copy has as they are
 */
record Expand(Shape copied, List<Added> added, int copies) implements Step {
  /**
   * @param source the copied field whose values it has in some copies; null if it is a constant
   * @param byCopy for each copy that constant, or else whether it has those values and not null
   */
  record Added(String name, @Nullable String source, List<Object> byCopy) {}

  private record ReadBatch(Column[] columns, int size) {}

  @Override
  public Operator open(Operator input, Execution run) {
    Shape shape =
        Shape.of(Stream.concat(copied.names().stream(), added.stream().map(Added::name)).toList());
    Pull<ReadBatch> batches =
        run.read(
            input,
            batch ->
                batch.size() == 0
                    ? null
                    : new ReadBatch(Columns.fields(batch.column(), copied), batch.size()));
    return new Operator() {
      private @Nullable ReadBatch current;
      private int given;

      @Override
      public @Nullable Task next() {
        if (current == null || given == copies) {
          current = batches.next();
          given = 0;
        }
        return current == null
            ? null
            : Batch.of(run.table(shape, copy(current, given++), current.size));
      }

      @Override
      public void close() {
        current = null;
        batches.close();
      }
    };
  }

  private Column[] copy(ReadBatch rows, int copy) {
    List<Column> columns = new ArrayList<>();
    Arrays.stream(rows.columns).forEach(column -> columns.add(column.share()));
    for (Added field : added) {
      Object value = field.byCopy.get(copy);
      columns.add(
          field.source == null
              ? Column.repeat(value, rows.size)
              : value.equals(true)
                  ? rows.columns[copied.indexOf(field.source)].share()
                  : Column.nulls(rows.size));
    }
    return columns.toArray(new Column[0]);
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "a copy for each of " + copies + " grouping sets";
  }
}
