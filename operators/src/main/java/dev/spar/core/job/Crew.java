package dev.spar.core.job;

import java.util.Queue;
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
