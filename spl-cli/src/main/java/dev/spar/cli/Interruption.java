package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.SparException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** While it is open, Ctrl-C or a kill stops the call and removes its temporary files. */
final class Interruption extends Thread implements AutoCloseable {
  private static final String REASON = "interrupted";

  /** A job that is stuck, as on a full pipe, gets this long to tidy up after itself. */
  private static final long PATIENCE_MILLIS = 1500;

  private final Call call;
  private final Streams streams;
  private final CountDownLatch ended = new CountDownLatch(1);

  Interruption(Call call, Streams streams) {
    super("spar-interruption");
    this.call = call;
    this.streams = streams;
    Runtime.getRuntime().addShutdownHook(this);
  }

  @Override
  public void run() {
    streams.silence();
    call.cancel(REASON);
    try {
      if (!ended.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        call.abandon(REASON);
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
      // The hook has started; the signal decides the exit status.
      Runtime.getRuntime().exit(Main.FAILED);
    }
  }
}
