package dev.spar.core.data;

import java.util.function.IntConsumer;

/** An owner of temporary stores that has threads to copy them with. */
public interface ParallelOwner {
  /** Has only the thread that calls it. */
  ParallelOwner ALONE =
      (count, work) -> {
        for (int i = 0; i < count; i++) {
          work.accept(i);
        }
      };

  /** Runs {@code work} for 0 to {@code count - 1}, in any order. */
  void inParallel(int count, IntConsumer work);
}
