package dev.spar.core.job;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Code that can stop half-way and go on later. It has a thread of its own, but that thread and
 * whoever resumes it never run at the same time, so effects stay in order. It ends with its job.
 */
public final class Coroutine implements AutoCloseable {
  /** It may run a whole script. Only the part of a stack that is used takes memory. */
  private static final long STACK_BYTES = 64 << 20;

  private final Job job;
  private final Runnable body;
  private final Semaphore bodyMayRun = new Semaphore(0);
  private final Semaphore callerMayRun = new Semaphore(0);
  private boolean started;
  private boolean running;
  private boolean ended;
  private boolean closing;
  private @Nullable Throwable failure;

  /** Runs nothing until it is first resumed. */
  public Coroutine(Job job, Runnable body) {
    this.job = job;
    this.body = body;
  }

  /** Runs the body until it suspends, giving true, or ends. Its failure is thrown here, once. */
  public boolean resume() {
    if (running) {
      throw SplException.badArgument("a cursor or channel cannot be fed by itself");
    }
    if (!ended) {
      handOver();
    }
    Throwable thrown = failure;
    failure = null;
    if (thrown != null) {
      throw SplException.from(thrown);
    }
    return !ended;
  }

  /** For the body: waits to be resumed. If it is closed instead, this fails, to unwind the body. */
  public void suspend() {
    if (!closing) {
      callerMayRun.release();
      bodyMayRun.acquireUninterruptibly();
    }
    if (closing) {
      throw new SplException(ErrorCode.CANCELLED, "its reader was closed");
    }
  }

  private void handOver() {
    running = true;
    if (started) {
      bodyMayRun.release();
    } else {
      Thread thread = new Thread(null, job.helping(this::run), "spar-coroutine", STACK_BYTES);
      thread.setDaemon(true);
      thread.start();
      started = true;
    }
    callerMayRun.acquireUninterruptibly();
    running = false;
    // Owned after whatever the body has opened, it is closed first and can unwind through that.
    job.disown(this);
    if (!ended) {
      job.own(this);
    }
  }

  private void run() {
    try {
      body.run();
    } catch (RuntimeException | Error e) {
      failure = closing ? null : e;
    } finally {
      ended = true;
      callerMayRun.release();
    }
  }

  /** Unwinds the body, if it is suspended, and waits for its end. */
  @Override
  public void close() {
    closing = true;
    if (!started) {
      ended = true;
    } else if (!ended && !running) {
      handOver();
    }
  }
}
