package dev.spar.runtime.library.language;

import dev.spar.core.expr.Context;
import dev.spar.core.job.Job;
import dev.spar.core.job.Namespace;
import dev.spar.core.value.ValueKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Locks of a job's namespace, by key. Waiting for one can be cancelled, and none outlives its job.
 */
final class Locks {
  private static final long LONGEST_NAP_NANOS = 2_000_000;
  private static final Map<LockKey, Hold> HELD = new ConcurrentHashMap<>();

  private record LockKey(Namespace namespace, ValueKey value) {}

  private record Hold(LockKey key, Job job, Thread thread) implements AutoCloseable {
    @Override
    public void close() {
      HELD.remove(key, this);
      job.disown(this);
    }
  }

  private Locks() {}

  /** Waits for ever if {@code millis} is negative. A thread may take a lock that it holds. */
  static boolean take(Object key, long millis, Context context) {
    Hold wanted = hold(key, context);
    boolean taken =
        waitUntil(
            () -> HELD.computeIfAbsent(wanted.key, free -> wanted).equals(wanted),
            millis,
            wanted.job);
    if (taken) {
      wanted.job.own(wanted);
    }
    return taken;
  }

  static boolean release(Object key, Context context) {
    Hold own = hold(key, context);
    boolean held = own.equals(HELD.get(own.key));
    own.close();
    return held;
  }

  static @Nullable Object holding(Object key, Context context, Supplier<@Nullable Object> work) {
    Hold own = hold(key, context);
    if (own.equals(HELD.get(own.key))) {
      return work.get();
    }
    take(key, -1, context);
    try (own) {
      return work.get();
    }
  }

  /** False if the time ran out first. */
  static boolean waitUntil(BooleanSupplier condition, long millis, Job job) {
    long start = System.nanoTime();
    long patience = millis < 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(millis);
    while (!condition.getAsBoolean()) {
      job.checkCancelled();
      long waited = System.nanoTime() - start;
      if (waited >= patience) {
        return false;
      }
      LockSupport.parkNanos(Math.min(patience - waited, Math.min(LONGEST_NAP_NANOS, waited)));
    }
    return true;
  }

  private static Hold hold(Object key, Context context) {
    return new Hold(
        new LockKey(context.job().namespace(), new ValueKey(key)),
        context.job(),
        Thread.currentThread());
  }
}
