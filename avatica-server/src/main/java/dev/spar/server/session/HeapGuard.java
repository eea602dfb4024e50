package dev.spar.server.session;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * The engine refuses one value that is too large, but a script can also pile up small ones. Before
 * the heap runs out for everyone, this cancels the job that has allocated the most.
 */
public final class HeapGuard {
  private static final double SUSPECT_SHARE = 0.7;
  private static final double FULL_SHARE = 0.6;

  /** Collections that this asks for take at most about a fifth of the time. */
  private static final int REST_FACTOR = 4;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<MemoryPoolMXBean> longLived =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();
  private final long jobBytes;
  private long restUntil = System.nanoTime();

  /** A job that has allocated no more than {@code jobBytes} is never to blame. */
  public HeapGuard(long jobBytes) {
    this.jobBytes = jobBytes;
  }

  long allocatedBy(Thread thread) {
    return threads.getThreadAllocatedBytes(thread.getId());
  }

  void inspect(Collection<Job> running) {
    long start = System.nanoTime();
    if (start - restUntil < 0 || !isFilled(SUSPECT_SHARE)) {
      return;
    }
    Job heaviest =
        running.stream().max(Comparator.comparingLong(job -> job.allocated(this))).orElse(null);
    if (heaviest != null && heaviest.allocated(this) > jobBytes) {
      System.gc(); // Only a collection tells what is held from what is garbage.
      long end = System.nanoTime();
      restUntil = end + REST_FACTOR * (end - start);
      if (isFilled(FULL_SHARE)) {
        heaviest.cancel("MEMORY_LIMIT", "out of memory: the server stopped its largest job");
      }
    }
  }

  private boolean isFilled(double share) {
    return longLived.stream()
        .map(MemoryPoolMXBean::getUsage)
        .anyMatch(usage -> usage.getMax() > 0 && usage.getUsed() > share * usage.getMax());
  }
}
