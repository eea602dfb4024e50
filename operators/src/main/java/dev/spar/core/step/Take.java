package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first {@code count} members or, if that is negative, the last; none if there are too few. */
public record Take(int count) implements Segmented {
  @Override
  public Operator open(Operator input, Execution run) {
    if (count < 0) {
      return Operators.deferred(
          input,
          () -> {
            Seq all = run.collect(input);
            return Operators.scan(all == null ? null : applyWhole(all, run), run.batchRows());
          });
    }
    Pull<Batch> batches = run.read(input);
    return new Operator() {
      private int wanted = count;

      @Override
      public @Nullable Task next() {
        Batch batch = batches.next();
        if (batch == null) {
          return null;
        }
        int taken = Math.min(wanted, batch.size());
        wanted -= taken;
        if (wanted == 0) {
          batches.close();
        }
        return Batch.of(batch.members().slice(batch.from(), batch.from() + taken));
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    return members.slice(first(members.size()), end(members.size()));
  }

  @Override
  public boolean stopsEarly() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "to(" + count + ")";
  }

  @Override
  public Column applyToEach(Segments groups) {
    Ints kept = new Ints();
    for (int list = 0; list < groups.size(); list++) {
      int start = groups.offsets()[list];
      int size = groups.offsets()[list + 1] - start;
      for (int item = first(size); item < end(size); item++) {
        kept.add(start + item);
      }
    }
    int[] places = kept.toArray();
    return groups.regroup(groups.items().gather(places), places);
  }

  private int first(int size) {
    return count >= 0 || size + count < 0 ? 0 : size + count;
  }

  private int end(int size) {
    return count >= 0 ? Math.min(count, size) : size + count < 0 ? 0 : size;
  }
}
