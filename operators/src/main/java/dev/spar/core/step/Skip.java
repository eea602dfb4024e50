package dev.spar.core.step;

import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All but the first {@code count} members. */
public record Skip(long count) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    Pull<Batch> batches = run.read(input);
    return new Operator() {
      private long left = count;

      @Override
      public @Nullable Task next() {
        Batch batch = batches.next();
        if (batch == null) {
          return null;
        }
        int skipped = (int) Math.min(left, batch.size());
        left -= skipped;
        return Batch.of(batch.members().slice(batch.from() + skipped, batch.to()));
      }

      @Override
      public void close() {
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
    return "skip " + count;
  }
}
