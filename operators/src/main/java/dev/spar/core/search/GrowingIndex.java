package dev.spar.core.search;

import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The index of one table for one layout of condition. It is built once scans have cost as much as
 * building it. Appended rows are scanned until they have likewise paid for a part of their own, and
 * parts of like size are merged, so a table that grows between searches is not indexed over and
 * over. Any other change to what it holds starts a new one.
 */
final class GrowingIndex {
  private static final ConditionIndex[] NO_PARTS = {};

  private final int edits;
  private final AtomicLong scanned = new AtomicLong();
  private volatile ConditionIndex[] parts = NO_PARTS;

  GrowingIndex(Seq table) {
    edits = table.edits();
  }

  boolean isCurrent(Seq table) {
    return areCurrent(parts) && edits == table.edits();
  }

  private static boolean areCurrent(ConditionIndex[] parts) {
    for (ConditionIndex part : parts) {
      if (!part.version.isCurrent()) {
        return false;
      }
    }
    return true;
  }

  /** Counts rows that were read for want of one index over all the table. */
  void charge(long rows) {
    scanned.addAndGet(rows);
  }

  /** The parts that cover the start of the table, after any building that is due; perhaps none. */
  ConditionIndex[] parts(SearchCondition condition, SearchLoops loops) {
    ConditionIndex[] known = parts;
    int size = loops.table().size();
    if (covered(known) > size) {
      return NO_PARTS; // Another thread has seen a longer table than this one's snapshot.
    }
    if (firstToBuild(condition, known, size) >= 0) {
      synchronized (loops.buildLock()) {
        known = build(condition, loops);
      }
    }
    // Another thread may only now have published parts that it began before this one's last write.
    return areCurrent(known) ? known : NO_PARTS;
  }

  /** The number of the first part that is to be built or replaced, or -1. */
  private int firstToBuild(SearchCondition condition, ConditionIndex[] known, int size) {
    int rest = size - covered(known);
    if (rest < 0 || (rest == 0 && known.length == 1)) {
      return -1;
    }
    long scans = scanned.get() / scansToBuild(condition);
    if (scans >= size) {
      return 0;
    } else if (scans < rest || rest < Thresholds.INDEXED_MEMBERS) {
      return -1;
    }
    int first = known.length;
    while (first > 0
        && known[first - 1].to - known[first - 1].from <= 2L * (size - known[first - 1].to)) {
      first--;
    }
    return first;
  }

  private ConditionIndex[] build(SearchCondition condition, SearchLoops loops) {
    ConditionIndex[] known = parts;
    int size = loops.table().size();
    int first = firstToBuild(condition, known, size);
    if (first < 0) {
      return covered(known) > size ? NO_PARTS : known;
    }
    ConditionIndex[] built = Arrays.copyOf(known, first + 1);
    try {
      built[first] =
          new ConditionIndex(condition, loops, first == 0 ? 0 : known[first - 1].to, size);
    } catch (SplException | OutOfMemoryError failure) {
      IndexedSearch.rethrowIfCancelled(failure);
      // A scan may never reach the value that failed. Try again when scans have cost far more.
      parts = NO_PARTS;
      scanned.set(-16L * scansToBuild(condition) * size);
      return NO_PARTS;
    }
    scanned.set(0);
    parts = built;
    return built;
  }

  private static int scansToBuild(SearchCondition condition) {
    return condition.order == null
        ? Thresholds.SCANS_BEFORE_HASHING
        : Thresholds.SCANS_BEFORE_SORTING;
  }

  static int covered(ConditionIndex[] parts) {
    return parts.length == 0 ? 0 : parts[parts.length - 1].to;
  }
}
