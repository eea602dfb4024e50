package dev.spar.cli.io;

import dev.spar.api.Call;
import dev.spar.api.SparException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, a signal that ends the process first stops the job and lets it tidy up. */
public final class Interruption extends Thread implements AutoCloseable {
  public static final String REASON = "interrupted";

  /** A job that is stuck, as on a full pipe, gets this long to tidy up after itself. */
  private static final long PATIENCE_MILLIS = 1500;

  private final Runnable cancel;
  private final Runnable abandon;
  private final Streams streams;
  private final CountDownLatch ended = new CountDownLatch(1);

  /**
   * @param abandon removes the job's temporary files, if it does not stop
   */
  public Interruption(Runnable cancel, Runnable abandon, Streams streams) {
    super("spar-interruption");
    this.cancel = cancel;
    this.abandon = abandon;
    this.streams = streams;
    Runtime.getRuntime().addShutdownHook(this);
  }

  public static Interruption of(Call call, Streams streams) {
    return new Interruption(() -> call.cancel(REASON), () -> call.abandon(REASON), streams);
  }

  @Override
  public void run() {
    streams.silence();
    cancel.run();
    try {
      if (!ended.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        abandon.run();
      }
    } catch (InterruptedException | SparException e) {
      // The process is ending, and there is nothing more to try.
    }
  }

  @Override
  public void close() {
    ended.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException e) {
      // The hook has started, so the signal decides the exit status.
    }
  }
}
