package dev.spar.core.job;

import dev.spar.core.tuning.TestMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * The threads that help one job. They only ever help: whoever needs an {@link ClaimableTask} runs
 * it unless one of them has begun, so nothing waits for a free thread and nesting cannot deadlock.
 */
final class WorkerPool {
  private static final long STACK_BYTES = 8 << 20;

  /** Waking a thread costs more than a batch of work, so an idle one waits this long for more. */
  private static final long LINGER_NANOS = 100_000;

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(null, work, "spar-worker", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });

  private final Queue<ClaimableTask<?>> waiting = new ConcurrentLinkedQueue<>();
  private final Semaphore idle;
  private final Runnable shift;
  private final Random order = new Random(TestMode.SEED);

  WorkerPool(Job job, int helpers) {
    shift = job.helping(this::work);
    idle = new Semaphore(helpers);
  }

  void offer(ClaimableTask<?> task) {
    waiting.add(task);
    if (idle.tryAcquire()) {
      THREADS.execute(shift);
    }
  }

  /**
   * Takes the tasks in a seeded order. A third run here and now, a third go to the other threads,
   * and a third are left for later, so that some run as late as they may.
   */
  void shuffle(Collection<? extends ClaimableTask<?>> tasks) {
    List<ClaimableTask<?>> shuffled = new ArrayList<>(tasks);
    Collections.shuffle(shuffled, order);
    for (ClaimableTask<?> task : shuffled) {
      switch (order.nextInt(3)) {
        case 0 -> task.tryRun();
        case 1 -> offer(task);
        default -> {}
      }
    }
  }

  private void work() {
    do {
      long idleSince = System.nanoTime();
      while (System.nanoTime() - idleSince < LINGER_NANOS) {
        ClaimableTask<?> task = waiting.poll();
        if (task == null) {
          Thread.onSpinWait();
        } else {
          task.tryRun();
          idleSince = System.nanoTime();
        }
      }
      idle.release();
    } while (!waiting.isEmpty() && idle.tryAcquire());
  }
}
