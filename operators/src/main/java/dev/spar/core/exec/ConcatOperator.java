package dev.spar.core.exec;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of several streams, one stream after another. A stream that has ended is closed as soon
 * as its tasks have run, so only a few are open at a time, however many there are.
 */
final class ConcatOperator implements Operator {
  private record Input(Operator stream, AtomicInteger pendingTasks) {}

  private final Deque<Input> unread = new ArrayDeque<>();
  private final Deque<Input> ended = new ArrayDeque<>();

  ConcatOperator(List<Operator> streams) {
    for (Operator stream : streams) {
      unread.add(new Input(stream, new AtomicInteger()));
    }
  }

  @Override
  public @Nullable Task next() {
    for (; ; ended.add(unread.remove())) {
      while (!ended.isEmpty() && ended.element().pendingTasks.get() == 0) {
        ended.remove().stream.close();
      }
      Input input = unread.peek();
      if (input == null) {
        return null;
      }
      Task task = input.stream.next();
      if (task != null) {
        return task instanceof Batch ? task : counted(task, input.pendingTasks);
      }
    }
  }

  private static Task counted(Task task, AtomicInteger pendingTasks) {
    pendingTasks.incrementAndGet();
    return () -> {
      try {
        return task.compute();
      } finally {
        pendingTasks.decrementAndGet();
      }
    };
  }

  @Override
  public void close() {
    ended.addAll(unread);
    unread.clear();
    while (!ended.isEmpty()) {
      ended.remove().stream.close();
    }
  }
}
