package dev.spar.server.session;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;

/** How full the heap is, as a share of the room that it has for long-lived values. */
final class HeapLevel {
  private static final double STEEP_RISE = 0.05;

  private final List<MemoryPoolMXBean> longLived =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();
  private final double capacity =
      longLived.stream()
          .mapToLong(pool -> pool.getUsage().getMax())
          .filter(most -> most > 0)
          .max()
          .orElse(Runtime.getRuntime().maxMemory());
  private double lastOld;
  private double lastHeld;
  private boolean climbing;

  double share(long bytes) {
    return bytes / capacity;
  }

  /** A cheap guess. Young values count only while the last ones have turned out to be kept. */
  double estimate() {
    double old = old();
    if (old != lastOld) {
      climbing = old - lastOld > STEEP_RISE;
      lastOld = old;
    }
    return climbing ? all() : old;
  }

  /** Only a collection tells what is held from what is garbage. */
  double measure() {
    System.gc();
    double held = all();
    climbing = Math.abs(held - lastHeld) > STEEP_RISE;
    lastHeld = held;
    lastOld = old();
    return held;
  }

  private double old() {
    return share(longLived.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum());
  }

  /** What is left of the whole heap when that much is held. */
  double room(double held) {
    return share(Runtime.getRuntime().maxMemory()) - held;
  }

  /** Garbage included. */
  double all() {
    return share(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }
}
