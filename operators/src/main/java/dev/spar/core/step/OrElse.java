package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The input, or else a copy of a table if the input has no members. A field of the input that holds
 * only nulls gets the type that it has in that table.
 */
public record OrElse(Seq table) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    Pull<Batch> batches = run.read(input, batch -> batch.size() == 0 ? null : typed(batch, run));
    return new Operator() {
      private boolean begun;

      @Override
      public @Nullable Task next() {
        Batch batch = batches.next();
        if (batch == null && !begun) {
          Shape shape = Objects.requireNonNull(table.shape());
          batch = Batch.of(run.table(shape, Columns.fields(table.column(), shape), table.size()));
        }
        begun = true;
        return batch;
      }

      @Override
      public void close() {
        begun = true;
        batches.close();
      }
    };
  }

  private Batch typed(Batch batch, Execution run) {
    Shape shape = Objects.requireNonNull(table.shape());
    if (!table.isEmpty() || !Objects.equals(shape, batch.members().shape())) {
      return batch;
    }
    Column[] fields = Columns.fields(batch.column(), shape);
    boolean changed = false;
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].declaredType() == Type.NULL) {
        fields[i] =
            Column.nulls(
                Objects.requireNonNull(table.home()).column(i).declaredType(), batch.size());
        changed = true;
      }
    }
    return changed ? Batch.of(run.table(shape, fields, batch.size())) : batch;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return table.isEmpty() ? "or an empty table" : "or the result for no rows";
  }
}
