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
 * <p>Java tells what a thread allocates, but not what it keeps. So each job that has allocated much
 * runs alone for a moment, and the one under which the heap grows most is to blame.
 */
public final class HeapGuard {
  private static final double SUSPECT_SHARE = 0.7;
  private static final double FULL_SHARE = 0.6;
  private static final double LEAST_ROOM = 0.1;
  private static final double TRIAL_SHARE = 0.1;
  private static final int TRIAL_MILLIS = 200;
  private static final int LONGEST_WAIT_MILLIS = 1000;
  private static final double CLEAR_SHARE = 0.06;
  private static final double UNWATCHED_SHARE = 0.02;
  private static final ThreadLocal<long[]> ALLOCATED_AT_LAST_WAIT =
      ThreadLocal.withInitial(() -> new long[1]);
  private static final int MOST_SUSPECTS = 8;
  private static final int MOST_ROUNDS = 6;

  /** What a job has allocated, summed from one look to the next. */
  private final class Account {
    final ServerJob job;
    private Map<Thread, Long> readings =
        Map.of(Thread.currentThread(), threads.getCurrentThreadAllocatedBytes());
    private long bytes;
    private double growth;

    Account(ServerJob job) {
      this.job = job;
    }

    long update() {
      Map<Thread, Long> now = new HashMap<>();
      for (Thread thread : job.threads()) {
        long total = threads.getThreadAllocatedBytes(thread.getId());
        long more = Math.max(0, total - readings.getOrDefault(thread, total));
        bytes += more;
        allocated += more;
        now.put(thread, total);
      }
      readings = now;
      return bytes;
    }
  }

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final HeapLevel level = new HeapLevel();
  private final Map<ServerJob, Account> accounts = new ConcurrentHashMap<>();
  private final AtomicLong looks = new AtomicLong();

  private final long jobBytes;

  /** By all jobs, as far as it has been seen. */
  private long allocated;

  /** A job that has allocated no more than {@code jobBytes} is never to blame. */
  public HeapGuard(long jobBytes) {
    this.jobBytes = jobBytes;
  }

  /** Called on the job's own thread, as a spell of its work begins. */
  void enter(ServerJob job) {
    accounts.put(job, new Account(job));
  }

  void leave(ServerJob job) {
    accounts.remove(job);
  }

  /**
   * Called on a job's thread. While room is short it waits for the next look now and then, so that
   * it cannot fill the heap between two, however late they come.
   */
  void keepPace(ServerJob job) {
    long[] lastWait = ALLOCATED_AT_LAST_WAIT.get();
    long own = threads.getCurrentThreadAllocatedBytes();
    if (level.share(own - lastWait[0]) > UNWATCHED_SHARE) {
      lastWait[0] = own;
      long seen = level.all() < SUSPECT_SHARE ? -1 : looks.get();
      for (int millis = 0;
          millis < LONGEST_WAIT_MILLIS && looks.get() == seen && !job.isCancelled();
          millis++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  /** One thread at a time calls this, and often. */
  void inspect() {
    accounts.values().forEach(Account::update);
    if (level.estimate() < SUSPECT_SHARE) {
      looks.incrementAndGet();
      return;
    } else if (accounts.keySet().stream().anyMatch(ServerJob::isCancelled)) {
      return; // The others wait for the room that it is about to free.
    }
    List<Account> suspects = suspects();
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

  private List<Account> suspects() {
    return accounts.values().stream()
        .filter(account -> account.update() > jobBytes)
        .sorted(Comparator.comparingLong(account -> -account.bytes))
        .toList();
  }

  /** A large job that began after the trials did is running freely, and spoils them. */
  private boolean hasNewcomer(List<Account> suspects) {
    return !suspects.containsAll(suspects());
  }

  private void judge(List<Account> suspects) {
    double held = level.measure();
    Account culprit = suspects.get(0);
    suspects.forEach(suspect -> suspect.growth = 0);
    int count = Math.min(suspects.size(), MOST_SUSPECTS);
    // A value that grows by doubling may show nothing in one turn.
    for (int turn = 0;
        turn < count * MOST_ROUNDS
            && held > FULL_SHARE
            && culprit.growth < CLEAR_SHARE
            && (turn < count || level.room(held) > LEAST_ROOM);
        turn++) {
      Account runner = suspects.get(turn % count);
      long before = allocatedByOthers(runner);
      runAlone(runner, suspects, Math.min(TRIAL_SHARE, level.room(held) / 4));
      double now = level.measure();
      if (hasNewcomer(suspects)) {
        return;
      }

      // A small job, or one that was slow to pause, may have caused some of the growth.
      runner.growth += now - held - level.share(allocatedByOthers(runner) - before);
      held = now;
      culprit = Collections.max(suspects, Comparator.comparingDouble(suspect -> suspect.growth));
    }
    if (held > FULL_SHARE && !hasNewcomer(suspects)) {
      culprit.job.cancel("MEMORY_LIMIT", "out of memory: the server stopped its largest job");
    }
  }

  private long allocatedByOthers(Account runner) {
    accounts.values().forEach(Account::update);
    return allocated - runner.bytes;
  }

  private void runAlone(Account suspect, List<Account> suspects, double allowance) {
    long start = suspect.update();
    suspect.job.pause(false);
    for (int millis = 0;
        millis < TRIAL_MILLIS
            && level.share(suspect.update() - start) < allowance
            && !hasNewcomer(suspects);
        millis++) {
      looks.incrementAndGet();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    suspect.job.pause(true);
  }
}
