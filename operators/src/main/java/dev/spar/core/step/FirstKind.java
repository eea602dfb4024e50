package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes a stream on, having learnt the kind of its first value that is not null, so that a batch
 * of nulls is treated as the whole stream would be. A kind is a column of one null, which still
 * tells what fields its neighbours have.
 */
public final class FirstKind implements Operator {
  private final Operator input;
  private final Function<Batch, @Nullable Column> probe;
  private final Deque<Batch> seen = new ArrayDeque<>();
  private boolean ended;
  private @Nullable Column kind;

  FirstKind(Operator input, Function<Batch, @Nullable Column> probe) {
    this.input = input;
    this.probe = probe;
  }

  /** For the kind of the members themselves. */
  public FirstKind(Operator input) {
    this(input, batch -> of(batch.members().column()));
  }

  /** Null if they are all null. */
  static @Nullable Column of(Column values) {
    for (int i = 0; i < values.size(); i++) {
      if (!values.isNull(i)) {
        Column alike = values instanceof CodedColumn ? values : Seq.of(values.get(i)).column();
        return alike.gather(new int[] {-1});
      }
    }
    return null;
  }

  /** Known once a task has been given. */
  @Nullable Column kind() {
    return kind;
  }

  /** Null unless the kind is of records. */
  public @Nullable Shape shape() {
    Store store = kind == null ? null : kind.store();
    return store == null ? null : store.shape();
  }

  @Override
  public @Nullable Task next() {
    while (kind == null && !ended) {
      Task task = input.next();
      ended = task == null;
      Batch batch = task == null ? null : task.compute();
      if (batch != null && batch.size() == 0 && seen.isEmpty()) {
        return batch;
      } else if (batch != null) {
        seen.add(batch);
        kind = probe.apply(batch);
      }
    }
    return !seen.isEmpty() ? seen.poll() : ended ? null : input.next();
  }

  @Override
  public void close() {
    seen.clear();
    input.close();
  }
}
