package dev.spar.rel.explain;

import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Task;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that one operator gave, and its time on all threads without that of its inputs. */
final class Meter {
  /** The time that this thread has so far charged to any meter. */
  private static final ThreadLocal<long[]> CHARGED = ThreadLocal.withInitial(() -> new long[1]);

  private final LongAdder rows = new LongAdder();
  private final LongAdder nanos = new LongAdder();

  Operator watch(Operator operator) {
    return Operators.of(
        () -> {
          Task task = timed(operator::next);
          if (task == null || task instanceof Batch) {
            return counted((Batch) task);
          }
          return (Task) () -> counted(timed(task::compute));
        },
        operator::close);
  }

  private @Nullable Batch counted(@Nullable Batch batch) {
    rows.add(batch == null ? 0 : batch.size());
    return batch;
  }

  private <T> @Nullable T timed(Supplier<@Nullable T> work) {
    long[] charged = CHARGED.get();
    long before = charged[0];
    long start = System.nanoTime();
    try {
      return work.get();
    } finally {
      long all = System.nanoTime() - start;
      nanos.add(all - (charged[0] - before));
      charged[0] = before + all;
    }
  }

  @Override
  public String toString() {
    long count = rows.sum();
    return String.format(
        Locale.ROOT, "%,d %s, %.1f ms", count, count == 1 ? "row" : "rows", nanos.sum() / 1e6);
  }
}
