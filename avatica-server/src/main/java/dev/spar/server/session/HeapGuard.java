package dev.spar.server.session;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The engine refuses one value that is too large, but a script can also pile up small ones. Before
 * the heap runs out for everyone, this cancels the job that is filling it.
 *
 * <p>Java tells what a thread allocates, but not what it keeps. So if several jobs have allocated
 * much, each runs alone for a moment, and the one under which the heap grows most is to blame.
 */
public final class HeapGuard {
  private static final double SUSPECT_SHARE = 0.7;
  private static final double FULL_SHARE = 0.6;
  private static final double BRIM_SHARE = 0.95;
  private static final double TRIAL_SHARE = 0.1;
  private static final int TRIAL_MILLIS = 200;
  private static final double CLEAR_SHARE = 0.06;
  private static final double UNWATCHED_SHARE = 0.03;
  private static final ThreadLocal<long[]> ALLOCATED_AT_LAST_WAIT =
      ThreadLocal.withInitial(() -> new long[1]);
  private static final int MOST_SUSPECTS = 8;
  private static final int MOST_ROUNDS = 6;

  /** What a job has allocated, summed from one look to the next. */
  private final class Account {
    final Job job;
    private Map<Thread, Long> readings =
        Map.of(Thread.currentThread(), threads.getCurrentThreadAllocatedBytes());
    private long bytes;
    private double growth;

    Account(Job job) {
      this.job = job;
    }

    long update() {
      Map<Thread, Long> now = new HashMap<>();
      for (Thread thread : job.threads()) {
        long total = threads.getThreadAllocatedBytes(thread.getId());
        bytes += Math.max(0, total - readings.getOrDefault(thread, total));
        now.put(thread, total);
      }
      readings = now;
      return bytes;
    }
  }

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final HeapLevel level = new HeapLevel();
  private final Map<Job, Account> accounts = new ConcurrentHashMap<>();
  private final AtomicLong looks = new AtomicLong();

  private final long jobBytes;

  /** A job that has allocated no more than {@code jobBytes} is never to blame. */
  public HeapGuard(long jobBytes) {
    this.jobBytes = jobBytes;
  }

  /** Called on the job's own thread, as a spell of its work begins. */
  void enter(Job job) {
    accounts.put(job, new Account(job));
  }

  void leave(Job job) {
    accounts.remove(job);
  }

  /**
   * Called on a job's thread. It waits for the next look now and then, so that it cannot fill the
   * heap between two.
   */
  void keepPace() {
    long[] lastWait = ALLOCATED_AT_LAST_WAIT.get();
    long allocated = threads.getCurrentThreadAllocatedBytes();
    if (level.share(allocated - lastWait[0]) > UNWATCHED_SHARE) {
      lastWait[0] = allocated;
      long seen = looks.get();
      for (int millis = 0; millis < TRIAL_MILLIS && looks.get() == seen; millis++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  /** One thread at a time calls this, and often. */
  void inspect() {
    accounts.values().forEach(Account::update);
    if (level.estimate() < SUSPECT_SHARE || accounts.keySet().stream().anyMatch(Job::isCancelled)) {
      looks.incrementAndGet();
      return;
    }
    List<Account> suspects =
        accounts.values().stream()
            .filter(account -> account.bytes > jobBytes)
            .sorted(Comparator.comparingLong(account -> -account.bytes))
            .toList();
    try {
      suspects.forEach(suspect -> suspect.job.pause(true));
      looks.incrementAndGet();
      if (!suspects.isEmpty()) {
        judge(suspects);
      }
    } finally {
      suspects.forEach(suspect -> suspect.job.pause(false));
    }
  }

  private void judge(List<Account> suspects) {
    double held = level.measure();
    Account culprit = suspects.get(0);
    suspects.forEach(suspect -> suspect.growth = 0);
    int count = Math.min(suspects.size(), MOST_SUSPECTS);
    // A value that grows by doubling may show nothing in one turn.
    for (int turn = 0;
        count > 1
            && turn < count * MOST_ROUNDS
            && held > FULL_SHARE
            && culprit.growth < CLEAR_SHARE;
        turn++) {
      Account runner = suspects.get(turn % count);
      long before = allocatedByOthers(suspects, runner);
      runAlone(runner);
      double now = level.measure();
      // One that was slow to pause may have caused some of the growth.
      runner.growth += now - held - level.share(allocatedByOthers(suspects, runner) - before);
      held = now;
      culprit = Collections.max(suspects, Comparator.comparingDouble(suspect -> suspect.growth));
      if (held > BRIM_SHARE) {
        break;
      }
    }
    if (held > FULL_SHARE) {
      culprit.job.cancel("MEMORY_LIMIT", "out of memory: the server stopped its largest job");
    }
  }

  private static long allocatedByOthers(List<Account> suspects, Account runner) {
    return suspects.stream().filter(other -> other != runner).mapToLong(Account::update).sum();
  }

  private void runAlone(Account suspect) {
    long start = suspect.update();
    suspect.job.pause(false);
    for (int millis = 0;
        millis < TRIAL_MILLIS && level.share(suspect.update() - start) < TRIAL_SHARE;
        millis++) {
      looks.incrementAndGet();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    suspect.job.pause(true);
  }
}
