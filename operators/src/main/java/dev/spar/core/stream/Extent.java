package dev.spar.core.stream;

import dev.spar.core.exec.Batch;

/** How far one read of a cursor goes. It is shown one batch after another. */
public interface Extent {
  /** The index, in the batch's range, before which the read stops or goes on to the next batch. */
  int endIn(Batch batch);

  boolean isComplete();

  /** So many members. */
  static Extent of(long count) {
    return new Extent() {
      private long wanted = count;

      @Override
      public int endIn(Batch batch) {
        int taken = (int) Math.min(wanted, batch.size());
        wanted -= taken;
        return batch.from() + taken;
      }

      @Override
      public boolean isComplete() {
        return wanted <= 0;
      }
    };
  }
}
