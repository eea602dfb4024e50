package dev.spar.server.session;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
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
  private static final double TRIAL_SHARE = 0.1;
  private static final int TRIAL_MILLIS = 200;
  private static final int MOST_SUSPECTS = 8;

  /** What a job has allocated, summed from one look to the next. */
  private final class Account {
    final Job job;
    private Map<Thread, Long> readings = Map.of();
    private long bytes;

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
  private final Map<Job, Account> accounts = new HashMap<>();
  private final long jobBytes;

  /** A job that has allocated no more than {@code jobBytes} is never to blame. */
  public HeapGuard(long jobBytes) {
    this.jobBytes = jobBytes;
  }

  /** One thread at a time calls this, and often. */
  void inspect(Set<Job> running) {
    accounts.keySet().retainAll(running);
    running.forEach(job -> accounts.computeIfAbsent(job, Account::new).update());
    if (level.estimate() < SUSPECT_SHARE || running.stream().anyMatch(Job::isCancelled)) {
      return;
    }
    List<Account> suspects =
        accounts.values().stream()
            .filter(account -> account.bytes > jobBytes)
            .sorted(Comparator.comparingLong(account -> -account.bytes))
            .toList();
    try {
      suspects.forEach(suspect -> suspect.job.pause(true));
      if (!suspects.isEmpty()) {
        judge(suspects);
      }
    } finally {
      suspects.forEach(suspect -> suspect.job.pause(false));
    }
  }

  private void judge(List<Account> suspects) {
    Account culprit = suspects.get(0);
    double held = level.measure();
    double mostGrowth = Double.NEGATIVE_INFINITY;
    int trials = suspects.size() == 1 ? 0 : Math.min(suspects.size(), MOST_SUSPECTS);
    for (int i = 0; i < trials && held > FULL_SHARE; i++) {
      double before = held;
      runAlone(suspects.get(i));
      held = level.measure();
      if (held - before > mostGrowth) {
        mostGrowth = held - before;
        culprit = suspects.get(i);
      }
    }
    if (held > FULL_SHARE) {
      culprit.job.cancel("MEMORY_LIMIT", "out of memory: the server stopped its largest job");
    }
  }

  private void runAlone(Account suspect) {
    long start = suspect.update();
    suspect.job.pause(false);
    for (int millis = 0;
        millis < TRIAL_MILLIS && level.share(suspect.update() - start) < TRIAL_SHARE;
        millis++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    suspect.job.pause(true);
  }
}
