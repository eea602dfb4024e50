package dev.spar.adapters.jdbc;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lets one thread at a time use a connection, its queries and their results. */
final class ConnectionLock implements AutoCloseable {
  private final ReentrantLock lock = new ReentrantLock();

  /** Waits for the turn, which lasts until it is closed. A thread may take it again meanwhile. */
  ConnectionLock take() {
    lock.lock();
    return this;
  }

  /** Runs a script's own code amid a call. It may use the connection, and from another thread. */
  <T> T yielding(Supplier<T> code) {
    int holds = lock.getHoldCount();
    IntStream.range(0, holds).forEach(hold -> lock.unlock());
    try {
      return code.get();
    } finally {
      IntStream.range(0, holds).forEach(hold -> lock.lock());
    }
  }

  @Override
  public void close() {
    lock.unlock();
  }
}
