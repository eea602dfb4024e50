package dev.spar.server;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A thread for each request that awaits its reply, and no more. A cached pool would also add one
 * whenever a client asks again before the thread that answered it has come back.
 */
final class Workers implements Executor {
  private static final long STACK_BYTES = 8 << 20;
  private static final ThreadLocal<Boolean> OWES_REPLY = ThreadLocal.withInitial(() -> false);

  private final AtomicInteger unanswered = new AtomicInteger();
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new Backlog(), Workers::thread);

  /** By refusing work, it makes the pool grow. */
  @SuppressWarnings("serial")
  private final class Backlog extends LinkedBlockingQueue<Runnable> {
    @Override
    public boolean offer(Runnable work) {
      return unanswered.get() <= pool.getPoolSize() && super.offer(work);
    }
  }

  static Thread thread(Runnable work) {
    Thread thread = new Thread(null, work, "spar-server", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** Called on the JDK's one thread that accepts requests, which must outlive a full heap. */
  @Override
  public void execute(Runnable exchange) {
    Thread.currentThread().setUncaughtExceptionHandler(Workers::carryOn);
    unanswered.incrementAndGet();
    pool.execute(
        () -> {
          OWES_REPLY.set(true);
          try {
            exchange.run();
          } finally {
            answered();
          }
        });
  }

  /** Says that the calling thread has only brief work left. */
  void answered() {
    if (OWES_REPLY.get()) {
      OWES_REPLY.set(false);
      unanswered.decrementAndGet();
    }
  }

  @SuppressWarnings("DoNotCall") // The thread is this one, and is to take up its loop again.
  private static void carryOn(Thread dispatcher, Throwable first) {
    while (true) {
      try {
        dispatcher.run();
        return;
      } catch (OutOfMemoryError again) {
        Thread.onSpinWait();
      }
    }
  }

  void shutdown() {
    pool.shutdown();
  }
}
