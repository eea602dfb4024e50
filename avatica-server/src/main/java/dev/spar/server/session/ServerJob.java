package dev.spar.server.session;

import dev.spar.api.Call;
import dev.spar.api.Result;
import dev.spar.api.SparException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The engine's work for one statement or request. It may come in several spells, as when a cursor
 * is fetched; any thread may cancel or close it.
 */
public final class ServerJob implements AutoCloseable {
  /** What is done in one spell. */
  public interface Spell<T, E extends Exception> {
    T run() throws E;
  }

  private static final AtomicLong NUMBERS = new AtomicLong();

  private final Jobs jobs;
  private final long number = NUMBERS.incrementAndGet();
  private final long startMillis = System.currentTimeMillis();
  private final List<Call> calls = new ArrayList<>(1);
  private final List<Result> results = new ArrayList<>(1);
  private volatile @Nullable Failure stopped;
  private @Nullable Thread worker;
  private @Nullable RequestContext request;
  private String script = "";
  private boolean closed;
  private long spentNanos;
  private long since = System.nanoTime();
  private long allowedNanos;
  private int timeoutSeconds;

  public ServerJob(Jobs jobs) {
    this.jobs = jobs;
  }

  /** Does some work within the limits, and within a time of its own unless that is 0. */
  public <T, E extends Exception> T perform(int seconds, Spell<T, E> spell) throws E {
    begin(seconds);
    boolean failed = true;
    try {
      T done = spell.run();
      failed = false;
      return done;
    } catch (SparException e) {
      Failure reason = stopped;
      throw reason != null && e.code().equals("CANCELLED")
          ? Failure.of(e).withCode(reason.code())
          : Failure.of(e);
    } finally {
      end(failed);
    }
  }

  private synchronized void begin(int seconds) {
    check();
    if (closed || worker != null) {
      throw new Failure("RESULT_GONE", "the statement is closed, or is still running");
    }
    long left = jobs.timeLimit.isZero() ? Long.MAX_VALUE : jobs.timeLimit.toNanos() - spentNanos;
    long own = seconds <= 0 ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(seconds);
    allowedNanos = Math.min(left, own);
    timeoutSeconds = own < left ? seconds : 0;
    request = RequestContext.current();
    named(script);
    jobs.enter(this, spentNanos == 0, allowedNanos != Long.MAX_VALUE || jobs.heap != null);
    since = System.nanoTime();
    worker = Thread.currentThread();
  }

  private void end(boolean failed) {
    boolean closeNow;
    synchronized (this) {
      if (failed) {
        pause(false);
        calls.clear(); // What they hold must be garbage before another job can be blamed for it.
      }

      long now = System.nanoTime();
      spentNanos += now - since;
      since = now;
      worker = null;
      closeNow = closed;
    }
    jobs.leave(this);
    if (closeNow) {
      close();
    }
  }

  /** Says which script file it runs, for the listing of jobs and the access log. */
  public synchronized void named(String file) {
    script = file;
    if (request != null) {
      request.setScript(file);
    }
  }

  /** Null if it is none of the viewer's business. */
  synchronized @Nullable JobStatus statusFor(Caller viewer) {
    Caller owner = request == null ? null : request.caller();
    if (request == null || owner == null || worker == null || !viewer.seesJobsOf(owner)) {
      return null;
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(spentNanos + System.nanoTime() - since);
    return new JobStatus(
        String.valueOf(number),
        owner.name(),
        script.isEmpty() ? null : script,
        request.id(),
        Instant.ofEpochMilli(startMillis),
        millis / 1000.0);
  }

  /** Runs a call as part of a spell. Its result stays open until the job is closed. */
  public Result run(Call call) {
    synchronized (this) {
      check();
      calls.add(call);
      HeapGuard heap = jobs.heap;
      if (heap != null) {
        call.paceBy(() -> heap.keepPace(this));
      }
    }
    Result result = call.withInstants().run();
    synchronized (this) {
      results.add(result);
    }
    return result;
  }

  /** Fails if it has been cancelled. */
  public void check() {
    Failure reason = stopped;
    if (reason != null) {
      throw reason;
    }
  }

  synchronized void cancel(String code, String reason) {
    if (stopped == null) {
      stopped = new Failure(code, reason);
      calls.forEach(call -> call.cancel(reason));
    }
  }

  /** Stops it if its time is up, or its caller has gone. */
  synchronized void supervise(long now) {
    Failure reason = worker == null || request == null ? null : request.reasonToStop();
    if (reason != null) {
      cancel(reason.code(), reason.text());
    } else if (worker != null && now - since > allowedNanos) {
      cancel(
          "TIMEOUT",
          timeoutSeconds > 0
              ? "the query time-out of " + timeoutSeconds + " s has passed"
              : "the job has run for "
                  + jobs.timeLimit.toMillis() / 1000.0
                  + " s, which is the server's limit");
    }
  }

  /** The threads that are working for it now. */
  synchronized List<Thread> threads() {
    List<Thread> threads = new ArrayList<>();
    if (worker != null) {
      threads.add(worker);
      calls.forEach(call -> threads.addAll(call.helpers()));
    }
    return threads;
  }

  synchronized void pause(boolean waiting) {
    calls.forEach(call -> call.pause(waiting));
  }

  boolean isCancelled() {
    return stopped != null;
  }

  synchronized boolean isIdleFor(Duration time) {
    return worker == null && System.nanoTime() - since > time.toNanos();
  }

  /** Frees its cursors and files: at once, or when the spell that is under way has stopped. */
  @Override
  public void close() {
    List<Result> open;
    synchronized (this) {
      closed = true;
      if (worker != null) {
        cancel("CANCELLED", "the statement was closed");
        return;
      }
      open = List.copyOf(results);
      results.clear();
    }
    open.forEach(Result::close);
  }
}
