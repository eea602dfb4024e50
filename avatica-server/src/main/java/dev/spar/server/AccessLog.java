package dev.spar.server;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Hands lines to a log on a thread of its own. When the log cannot keep up, they are dropped and
 * counted.
 */
final class AccessLog implements AutoCloseable {
  private static final int MOST_WAITING = 32_768;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long PATIENCE_MILLIS = 3000;

  private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final AtomicLong dropped = new AtomicLong();
  private final Consumer<String> log;
  private final Thread writer = Workers.thread(this::write);
  private volatile boolean closed;
  private long reported;

  AccessLog(Consumer<String> log) {
    this.log = log;
    writer.start();
  }

  void add(String line) {
    if (!waiting.offer(line)) {
      dropped.incrementAndGet();
    }
  }

  long dropped() {
    return dropped.get();
  }

  /** It looks now and then, since waking it for each line would cost more than writing the line. */
  private void write() {
    while (!closed || !waiting.isEmpty() || reported < dropped.get()) {
      String line = waiting.poll();
      try {
        if (line != null) {
          log.accept(line);
        } else if (reported < dropped.get()) {
          long earlier = reported;
          reported = dropped.get();
          log.accept(
              "the access log could not keep up, and lacks " + (reported - earlier) + " lines");
        } else {
          LockSupport.parkNanos(PAUSE_NANOS);
        }
      } catch (RuntimeException | OutOfMemoryError e) {
        dropped.addAndGet(line == null ? 0 : 1);
      }
    }
  }

  /** Gives the lines that are waiting a moment to be written. */
  @Override
  public void close() {
    closed = true;
    try {
      writer.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
