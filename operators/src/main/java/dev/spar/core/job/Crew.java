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
 * The threads that help one job. They only ever help: whoever needs an {@link Errand} runs it
 * unless one of them has begun, so nothing waits for a free thread and nesting cannot deadlock.
 */
final class Crew {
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

  private final Queue<Errand<?>> waiting = new ConcurrentLinkedQueue<>();
  private final Semaphore idle;
  private final Runnable shift;
  private final Random order = new Random(TestMode.SEED);

  Crew(Job job, int helpers) {
    shift = job.helping(this::work);
    idle = new Semaphore(helpers);
  }

  void offer(Errand<?> errand) {
    waiting.add(errand);
    if (idle.tryAcquire()) {
      THREADS.execute(shift);
    }
  }

  /**
   * Takes the errands in a seeded order. A third run here and now, a third go to the other threads,
   * and a third are left for later, so that some run as late as they may.
   */
  void shuffle(Collection<? extends Errand<?>> errands) {
    List<Errand<?>> shuffled = new ArrayList<>(errands);
    Collections.shuffle(shuffled, order);
    for (Errand<?> errand : shuffled) {
      switch (order.nextInt(3)) {
        case 0 -> errand.tryRun();
        case 1 -> offer(errand);
        default -> {}
      }
    }
  }

  private void work() {
    do {
      long idleSince = System.nanoTime();
      while (System.nanoTime() - idleSince < LINGER_NANOS) {
        Errand<?> errand = waiting.poll();
        if (errand == null) {
          Thread.onSpinWait();
        } else {
          errand.tryRun();
          idleSince = System.nanoTime();
        }
      }
      idle.release();
    } while (!waiting.isEmpty() && idle.tryAcquire());
  }
}
