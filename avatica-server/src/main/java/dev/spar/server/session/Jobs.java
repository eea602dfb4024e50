package dev.spar.server.session;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Admits jobs, and stops those that run too long or fill the heap. */
public final class Jobs {
  /** For an application that embeds the engine, and sets its own limits. */
  public static final Jobs UNLIMITED =
      new Jobs(Integer.MAX_VALUE, Integer.MAX_VALUE, Duration.ZERO, null);

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int IDLE_TICKS = 200;
  private static final long READER_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

  final Duration timeLimit;
  final @Nullable HeapGuard heap;
  private final int mostRunning;
  private final int mostOpen;
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger open = new AtomicInteger();
  private final Set<ServerJob> watched = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile boolean closing;
  private volatile long lastLeft = System.nanoTime();

  /**
   * @param mostOpen JDBC statements that are running or have rows left
   * @param timeLimit for all of a job's work; zero for none
   */
  public Jobs(int mostRunning, int mostOpen, Duration timeLimit, @Nullable HeapGuard heap) {
    this.mostRunning = mostRunning;
    this.mostOpen = mostOpen;
    this.timeLimit = timeLimit;
    this.heap = heap;
  }

  void enter(ServerJob job, boolean isNew, boolean watch) {
    if (closing && isNew) {
      throw new Failure("SHUTTING_DOWN", "the server is shutting down");
    }
    take(running, mostRunning, "jobs are running");
    if (heap != null) {
      heap.enter(job);
    }
    if (watch) {
      watched.add(job);
      keepWatching();
    }
  }

  void leave(ServerJob job) {
    if (heap != null) {
      heap.leave(job);
    }
    watched.remove(job);
    lastLeft = System.nanoTime();
    running.decrementAndGet();
  }

  void openStatement() {
    take(open, mostOpen, "statements are open");
  }

  void closeStatement() {
    open.decrementAndGet();
  }

  private static void take(AtomicInteger count, int most, String what) {
    if (count.getAndUpdate(now -> now < most ? now + 1 : now) >= most) {
      throw new Failure(
          "BUSY", most + " " + what + ", which is the server's limit; try again later");
    }
  }

  private void keepWatching() {
    if (!watched.isEmpty() && !watching.get()) {
      Thread watcher = new Thread(this::watch, "spar-limits");
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  /** It ends when there has been nothing to watch for a while, so that it need not be closed. */
  private void watch() {
    while (!watched.isEmpty() && watching.compareAndSet(false, true)) {
      try {
        for (int idle = 0; idle < IDLE_TICKS; idle = watched.isEmpty() ? idle + 1 : 0) {
          LockSupport.parkNanos(TICK_NANOS);
          inspect();
        }
      } finally {
        watching.set(false);
      }
    }
  }

  private void inspect() {
    try {
      long now = System.nanoTime();
      watched.forEach(job -> job.supervise(now));
      if (heap != null) {
        heap.inspect();
      }
    } catch (OutOfMemoryError passing) {
      // It is needed most now, and looks again at the next tick.
    }
  }

  /** Whether it seems that a client is still reading a result, a fetch at a time. */
  public boolean hasReaders() {
    return open.get() > 0 && System.nanoTime() - lastLeft < READER_PAUSE_NANOS;
  }

  public int running() {
    return running.get();
  }

  public int openStatements() {
    return open.get();
  }

  /** The running jobs that a caller may know of, oldest first. */
  public List<JobStatus> visibleTo(Caller viewer) {
    List<JobStatus> visible = new ArrayList<>();
    watched.forEach(job -> Optional.ofNullable(job.statusFor(viewer)).ifPresent(visible::add));
    visible.sort(Comparator.comparing(JobStatus::started));
    return visible;
  }

  /** False if the caller can see no such job. */
  public boolean cancel(String id, Caller viewer) {
    for (ServerJob job : watched) {
      JobStatus status = job.statusFor(viewer);
      if (status != null && status.id().equals(id)) {
        job.cancel("CANCELLED", "the job was cancelled by " + viewer.name());
        return true;
      }
    }
    return false;
  }

  public void refuseNew() {
    closing = true;
  }

  public boolean isRefusing() {
    return closing;
  }

  public void cancelAll() {
    watched.forEach(job -> job.cancel("SHUTTING_DOWN", "the server is shutting down"));
  }
}
