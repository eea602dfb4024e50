package dev.spar.core.exec;

import dev.spar.core.error.SplException;
import dev.spar.core.job.ClaimableTask;
import dev.spar.core.job.Settings;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes an operator's results in order while the job's other threads work on the next ones. */
final class ReadAhead<T> implements Pull<T> {
  private static final int TASKS_A_THREAD = 4;

  /** Keeps the other threads busy while the one with the oldest task has lost its core. */
  private static final int SPARE_TASKS = 24;

  private final Execution run;
  private final Operator input;
  private final @Nullable Function<Batch, @Nullable T> work;
  private @Nullable ArrayDeque<ClaimableTask<T>> started;
  private int taken;
  private boolean exhausted;
  private boolean closed;

  /** Without {@code work}, the results are the batches themselves. */
  ReadAhead(Execution run, Operator input, @Nullable Function<Batch, @Nullable T> work) {
    this.run = run;
    this.input = input;
    this.work = work;
  }

  @Override
  public @Nullable T next() {
    while (true) {
      run.job().checkCancelled();
      T result;
      if (started != null && !started.isEmpty()) {
        result = takeStarted(started);
      } else {
        Task task = exhausted ? null : input.next();
        if (task == null) {
          exhausted = true;
          return null;
        }
        if (!isTrivial(task)) {
          startMore();
          if (started != null) {
            run.job().expect(started);
          }
        }
        result = perform(task);
      }
      taken++;
      if (result != null) {
        return result;
      }
    }
  }

  private boolean isTrivial(Task task) {
    return task instanceof Batch batch
        && (work == null || (batch.whole() && batch.to() == batch.members().size()));
  }

  private @Nullable T takeStarted(ArrayDeque<ClaimableTask<T>> queue) {
    startMore();
    run.job().expect(queue);
    ClaimableTask<T> head = queue.remove();
    head.tryRun();
    for (ClaimableTask<T> later : queue) {
      if (head.isDone()) {
        break;
      }
      later.tryRun();
    }
    return head.result();
  }

  private void startMore() {
    if (run.isInTurn()) {
      return;
    }
    Settings settings = run.job().settings();
    long depth =
        Math.min(
            TASKS_A_THREAD * (long) settings.threads() + SPARE_TASKS,
            Math.max(2, settings.memory() / Thresholds.READ_AHEAD_TASK_BYTES));
    depth = settings.threads() == 1 ? 0 : run.isSparing() ? Math.min(depth, taken) : depth;
    while (!exhausted && (started == null ? 0 : started.size()) < depth) {
      try {
        Task task = input.next();
        exhausted = task == null;
        if (task != null) {
          start(new ClaimableTask<>(() -> perform(task)));
        }
      } catch (SplException failure) { // It counts only if the reader gets that far.
        exhausted = true;
        start(
            new ClaimableTask<>(
                () -> {
                  throw failure;
                }));
      }
    }
  }

  private void start(ClaimableTask<T> task) {
    if (started == null) {
      started = new ArrayDeque<>();
      run.register(this);
    }
    started.add(task);
    run.job().offer(task);
  }

  @SuppressWarnings("unchecked") // T is Batch where there is no work.
  private @Nullable T perform(Task task) {
    Batch batch = task.compute();
    return batch == null || work == null ? (T) batch : work.apply(batch);
  }

  void finishStarted() {
    if (started != null) {
      started.forEach(ClaimableTask::tryRun);
      started.forEach(ClaimableTask::finish);
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    exhausted = true;
    if (started != null) {
      started.forEach(ClaimableTask::abandon);
      started = null;
      run.unregister(this);
    }
    input.close();
  }
}
