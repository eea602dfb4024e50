package dev.spar.core.spill;

import dev.spar.core.job.Job;
import dev.spar.core.job.Memory;

/** An operator's part of the job's memory, which it asks for before it holds more. */
public final class MemoryShare implements AutoCloseable {
  /**
   * One of so many parts is never refused, or a neighbour that holds the rest would force a spill
   * for each batch.
   */
  private static final int SMALLEST_PART = 16;

  private final Memory.Reservation reservation;
  private final long limit;

  public MemoryShare(Job job) {
    reservation = job.memory().reservation();
    limit = job.memory().limit();
  }

  /** Asks to hold this many bytes in all, which may be fewer than before. */
  public boolean fits(long bytes) {
    return reservation.tryResize(bytes) || bytes <= limit / SMALLEST_PART;
  }

  /** Gives everything back; it may be used again. */
  @Override
  public void close() {
    reservation.close();
  }
}
