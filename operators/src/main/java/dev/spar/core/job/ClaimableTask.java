package dev.spar.core.job;

import dev.spar.core.error.SplException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work that runs once, on whichever thread claims it first. Only one thread may wait for it. */
public final class ClaimableTask<T> {
  private static final long SPIN_NANOS = 50_000;

  private final AtomicReference<@Nullable Supplier<@Nullable T>> unclaimed;
  private volatile boolean done;
  private volatile @Nullable Thread waiter;
  private @Nullable T result;
  private @Nullable Throwable failure;

  public ClaimableTask(Supplier<@Nullable T> work) {
    unclaimed = new AtomicReference<>(work);
  }

  /** Runs it here, unless it has been claimed. */
  public void tryRun() {
    Supplier<@Nullable T> work = unclaimed.getAndSet(null);
    if (work != null) {
      try {
        result = work.get();
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      done = true;
      LockSupport.unpark(waiter);
    }
  }

  public boolean isDone() {
    return done;
  }

  /** Returns when it has run, here or elsewhere. */
  public void finish() {
    tryRun();
    waiter = Thread.currentThread();
    long start = System.nanoTime();
    while (!done) {
      if (System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        LockSupport.park(this);
      }
    }
  }

  /** Returns when it is certain not to be running, now or later. */
  public void abandon() {
    if (unclaimed.getAndSet(null) != null) {
      done = true;
    }
    finish();
  }

  public @Nullable T result() {
    finish();
    if (failure != null) {
      throw SplException.from(failure);
    }
    T taken = result;
    result = null; // The pool's queue may still hold this task.
    return taken;
  }
}
