package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Passes a stream on, having learnt the structure of its first member that is not null. */
final class FirstShape implements Operator {
  private final Operator input;
  private final Deque<Batch> seen = new ArrayDeque<>();
  private boolean looking = true;
  private boolean ended;
  private @Nullable Shape shape;

  FirstShape(Operator input) {
    this.input = input;
  }

  /** Known once a task has been given; null if that member is no record, or there is none. */
  @Nullable Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Task next() {
    while (looking && !ended) {
      Task task = input.next();
      ended = task == null;
      Batch batch = task == null ? null : task.compute();
      if (batch == null) {
        continue;
      } else if (batch.size() == 0 && seen.isEmpty()) {
        return batch;
      }
      seen.add(batch);
      shape = batch.size() == 0 ? null : batch.members().shape();
      looking = shape == null && hasOnlyNulls(batch);
    }
    return !seen.isEmpty() ? seen.poll() : ended ? null : input.next();
  }

  private static boolean hasOnlyNulls(Batch batch) {
    Column members = batch.members().column();
    return batch.size() == 0 || IntStream.range(0, members.size()).allMatch(members::isNull);
  }

  @Override
  public void close() {
    seen.clear();
    input.close();
  }
}
