package dev.spar.core.step;

import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The input, or else a copy of a table if the input has no members. */
public record OrElse(Seq table) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    Pull<Batch> batches = run.read(input, batch -> batch.size() == 0 ? null : batch);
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

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return table.isEmpty() ? "or an empty table" : "or the result for no rows";
  }
}
