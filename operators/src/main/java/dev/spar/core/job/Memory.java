package dev.spar.core.job;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A job's memory budget. An operator reserves before it holds, and spills when refused. */
public final class Memory {
  private static final long SMALL_BYTES = 1024;

  private final Job job;
  private final long limit;
  private final long largestValue;
  private final AtomicLong reserved = new AtomicLong();

  Memory(Job job, Settings settings) {
    this.job = job;
    limit = settings.memory();
    largestValue = settings.size("spl.maxValueBytes", Runtime.getRuntime().maxMemory());
  }

  public long limit() {
    return limit;
  }

  /** Refuses at once to build a value that the job could never hold. */
  public void requireRoomFor(long bytes) {
    if (bytes > largestValue) {
      throw SplException.outOfMemory();
    } else if (bytes > SMALL_BYTES) {
      job.expectLargeValue(); // One batch of such values could fill the heap.
    }
  }

  /** Refuses a string or sequence that has just grown beyond that, before it can grow again. */
  public void requireRoomForGrown(@Nullable Object value) {
    if (value instanceof String text) {
      requireRoomFor((long) Character.BYTES * text.length());
    } else if (value instanceof Seq members) {
      Store home = members.home();
      requireRoomFor((long) Long.BYTES * members.size() * (home == null ? 1 : home.shape().size()));
    }
  }

  public Reservation reservation() {
    return new Reservation();
  }

  /** One operator's share. */
  public final class Reservation implements AutoCloseable {
    private long held;

    /** Changes the share to this many bytes in all; false, with no change, if there is no room. */
    public boolean tryResize(long bytes) {
      if (reserved.addAndGet(bytes - held) > limit && bytes > held) {
        reserved.addAndGet(held - bytes);
        return false;
      }
      held = bytes;
      return true;
    }

    public boolean tryGrow(long bytes) {
      return tryResize(held + bytes);
    }

    /** Gives everything back; the reservation may be used again. */
    @Override
    public void close() {
      tryResize(0);
    }
  }
}
