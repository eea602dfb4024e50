package dev.spar.core.key;

import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Ids of longs: a mere list while they arrive in order, then a direct array while their range is
 * dense, and open addressing while it is not. Long runs of keys that outgrow the cache go into
 * {@link PartitionedKeys} instead.
 */
final class LongIds {
  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};
  private static final long MIX = 0x9E3779B97F4A7C15L;
  static final int SPARSEST = 16;
  private static final int WIDEST = 1 << 28;

  /** A wider array would miss the cache more often than the slots do. */
  private static final int WIDEST_SPREAD = 1 << 20;

  /** After so many blocks of a batch, the share of new keys is taken to hold for the rest. */
  private static final int TRIAL_BLOCKS = 4;

  interface Visitor {
    void visit(long key, int id);
  }

  private final IdCounter counter;
  private int entries;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  /** An id plus one for each key from {@code base}; empty while hashing. */
  private int[] direct = NO_INTS;

  private long base;

  /** A key, then its id plus one, so that a probe touches one cache line. */
  private long[] slots = NO_LONGS;

  private int shift;

  /** How many keys have been sought in bulk since one was last added. Threads may race. */
  private long sought;

  /** An id plus one for each key from {@code min}, once the lookups have paid for it. */
  private volatile int[] spread = NO_INTS;

  /** The keys, whose ids count up from {@link #firstId}, until one must be looked up. */
  private long @Nullable [] ascending;

  /** Likewise for keys in no order. */
  private @Nullable PartitionedKeys partitioned;

  /** Whether the keys are in one of those two, and so in no table. */
  private volatile boolean listed;

  private int firstId;

  LongIds(IdCounter counter) {
    this.counter = counter;
  }

  int id(long key, boolean adding) {
    if (listed) {
      index();
    }
    return idInTable(key, adding);
  }

  private int idInTable(long key, boolean adding) {
    long offset = key - base;
    int[] known = direct;
    if (offset >= 0 && offset < known.length) {
      int id = known[(int) offset] - 1;
      return id >= 0 || !adding ? id : insert(key);
    }
    int id = slots.length == 0 ? -1 : (int) slots[probe(key) + 1] - 1;
    return id >= 0 || !adding ? id : insert(key);
  }

  void ids(long[] keys, int[] ids, boolean adding) {
    int count = ids.length;
    if (adding && count >= Thresholds.BULK_KEYS && addAscending(keys, ids)) {
      return;
    }
    boolean mayPartition = adding && count >= Thresholds.PARTITIONED_KEY_ROWS;
    if (listed && !(adding && partitioned != null && count >= Thresholds.KEY_BLOCK)) {
      index();
    }
    if (!adding && slots.length > 0 && spreadsFor(count)) {
      lookUp(spread, min, keys, ids, 0, count);
      return;
    }
    int tried = 0;
    if (mayPartition && entries < Thresholds.CACHED_KEYS) {
      tried = Math.min(count, 2 * Thresholds.CACHED_KEYS);
      idsInTable(keys, ids, 0, tried, true);
    }
    if (partitioned != null || (mayPartition && outgrowsCache() && count - tried >= entries / 2)) {
      addPartitioned(keys, ids, tried);
    } else {
      idsInTable(keys, ids, tried, count, adding);
    }
  }

  boolean outgrowsCache() {
    return entries >= Thresholds.CACHED_KEYS && (partitioned != null || slots.length > 0);
  }

  private void addPartitioned(long[] keys, int[] ids, int from) {
    PartitionedKeys all = partitioned;
    if (all == null) {
      all = new PartitionedKeys();
      forEach(all::put);
      slots = NO_LONGS;
      spread = NO_INTS;
      sought = 0;
      partitioned = all;
      listed = true;
    }
    int before = counter.next;
    all.add(keys, ids, from, counter);
    entries += counter.next - before;
  }

  /**
   * Looks up a block of keys before it inserts any. Those lookups do not depend on one another, so
   * their cache misses overlap.
   */
  private void idsInTable(long[] keys, int[] ids, int start, int end, boolean adding) {
    int before = entries;
    int from = start;
    for (; from < Math.min(end, start + Thresholds.SINGLE_KEYS); from++) {
      ids[from] = idInTable(keys[from], adding);
    }
    for (; from < end; from += Thresholds.KEY_BLOCK) {
      int to = Math.min(end, from + Thresholds.KEY_BLOCK);
      int done = from - start;
      if (adding
          && done == Thresholds.SINGLE_KEYS + TRIAL_BLOCKS * Thresholds.KEY_BLOCK
          && entries - before > done / 2) {
        makeRoom(keys, from, end, (long) (entries - before) * (end - from) / done);
      }
      boolean hashed = slots.length > 0;
      int signs =
          hashed
              ? lookUpFirstSlots(keys, ids, from, to)
              : lookUp(direct, base, keys, ids, from, to);
      if (signs < 0 && adding && !hashed && addDirectly(keys, ids, from, to)) {
        continue;
      }
      for (int row = from; signs < 0 && (adding || hashed) && row < to; row++) {
        if (ids[row] < 0) {
          ids[row] = idInTable(keys[row], adding);
        }
      }
    }
  }

  /** False, with nothing done, unless they and all the keys before them ascend. */
  private boolean addAscending(long[] keys, int[] ids) {
    long[] list = ascending;
    if (entries > 0 && (list == null || keys[0] < max || counter.next != firstId + entries)) {
      return false;
    }
    int distinct = 1;
    for (int row = 1; row < ids.length; row++) {
      if (keys[row] < keys[row - 1]) {
        return false;
      }
      distinct += differ(keys[row], keys[row - 1]);
    }
    if (list == null) {
      list = new long[distinct];
      firstId = counter.next;
      min = keys[0];
      max = min;
      entries = 1;
    } else if (list.length < entries + distinct) {
      list = Arrays.copyOf(list, Math.max(entries + distinct, 2 * entries));
    }
    int place = entries - 1;
    long last = max;
    for (int row = 0; row < ids.length; row++) {
      place += differ(keys[row], last);
      last = keys[row];
      list[place] = last;
      ids[row] = firstId + place;
    }
    max = last;
    entries = place + 1;
    counter.next = firstId + entries;
    ascending = list;
    listed = true;
    return true;
  }

  /** 1 or 0, without a branch that would be mispredicted at each new key. */
  private static int differ(long a, long b) {
    return (int) (((a ^ b) | -(a ^ b)) >>> 63);
  }

  /** Threads that only look keys up may come here together. */
  private synchronized void index() {
    if (listed) {
      if (partitioned != null) {
        partitioned.forEach((key, id) -> widenTo(key));
      }
      grow(entries, false);
      forEach(this::put);
      ascending = null;
      partitioned = null;
      listed = false;
    }
  }

  private void widenTo(long key) {
    min = Math.min(min, key);
    max = Math.max(max, key);
  }

  /** False, with nothing done, if a key lies outside the direct array. */
  private boolean addDirectly(long[] keys, int[] ids, int from, int to) {
    long least = min;
    long greatest = max;
    for (int row = from; row < to; row++) {
      least = Math.min(least, keys[row]);
      greatest = Math.max(greatest, keys[row]);
    }
    if (least < base || greatest - base < 0 || greatest - base >= direct.length) {
      return false;
    }
    min = least;
    max = greatest;
    int[] known = direct;
    int next = counter.next;
    for (int row = from; row < to; row++) {
      int offset = (int) (keys[row] - base);
      int isNew = (known[offset] - 1) >> 31;
      next -= isNew;
      int idPlusOne = known[offset] | (next & isNew);
      known[offset] = idPlusOne;
      ids[row] = idPlusOne - 1;
    }
    entries += next - counter.next;
    counter.next = next;
    return true;
  }

  /**
   * Replaces each left by the id of {@code left << bits | right}, as far as the direct array has
   * them; returns how far.
   */
  int idsOfKnownPairs(int[] lefts, int[] rights, int bits, int from) {
    int[] known = direct;
    long first = base;
    for (int row = from; row < lefts.length; row++) {
      long offset = ((long) lefts[row] << bits | rights[row]) - first;
      if (offset < 0 || offset >= known.length || known[(int) offset] == 0) {
        return row;
      }
      lefts[row] = known[(int) offset] - 1;
    }
    return lefts.length;
  }

  /** Keys too sparse for a direct array get one all the same if they are sought often enough. */
  private boolean spreadsFor(int lookups) {
    if (spread.length > 0) {
      return true;
    }
    sought += lookups;
    long range = max - min;
    if (range < 0 || range >= Math.min(WIDEST_SPREAD, SPARSEST * sought)) {
      return false;
    }
    int[] byKey = new int[(int) range + 1];
    forEach((key, id) -> byKey[(int) (key - min)] = id + 1);
    spread = byKey;
    return true;
  }

  /** Returns the ids or-ed together, which is negative if any key was not found. */
  private static int lookUp(int[] known, long first, long[] keys, int[] ids, int from, int to) {
    int signs = 0;
    for (int row = from; row < to; row++) {
      long offset = keys[row] - first;
      int id = offset >= 0 && offset < known.length ? known[(int) offset] - 1 : -1;
      ids[row] = id;
      signs |= id;
    }
    return signs;
  }

  /** Likewise, but it finds only keys that met no collision. */
  private int lookUpFirstSlots(long[] keys, int[] ids, int from, int to) {
    long[] table = slots;
    int signs = 0;
    for (int row = from; row < to; row++) {
      int slot = firstSlot(keys[row]);
      long difference = table[slot] ^ keys[row];
      int id = ((int) table[slot + 1] - 1) | (int) ((difference | -difference) >> 63);
      ids[row] = id;
      signs |= id;
    }
    return signs;
  }

  /** Its high bits are the best. */
  static long hash(long key) {
    long mixed = key * MIX;
    return (mixed ^ mixed >>> 32) * MIX;
  }

  private int firstSlot(long key) {
    return (int) (hash(key) >>> shift) << 1;
  }

  private int probe(long key) {
    long[] table = slots;
    int slot = firstSlot(key);
    while (table[slot] != key && table[slot + 1] != 0) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  private int insert(long key) {
    widenTo(key);
    entries++;
    if (sought > 0) {
      sought = 0;
      spread = NO_INTS;
    }
    long offset = key - base;
    if (slots.length == 0 ? offset < 0 || offset >= direct.length : 4L * entries > slots.length) {
      grow(entries, true);
    }
    int id = counter.next++;
    put(key, id);
    return id;
  }

  private void put(long key, int id) {
    if (slots.length == 0) {
      direct[(int) (key - base)] = id + 1;
    } else {
      int slot = probe(key);
      slots[slot] = key;
      slots[slot + 1] = id + 1L;
    }
  }

  /**
   * Keys that have mostly been new will go on so, and growing step by step would move each many
   * times.
   */
  private void makeRoom(long[] keys, int from, int to, long expected) {
    for (int row = from; row < to; row++) {
      widenTo(keys[row]);
    }
    long all = entries + expected;
    if (slots.length == 0
        ? min < base || max - base >= direct.length || max - base < 0
        : 4 * all > slots.length) {
      grow((int) Math.min(all, Integer.MAX_VALUE), expected < entries);
    }
  }

  /**
   * @param keys how many it must take
   * @param withSlack whether keys outside the present range are likely to follow
   */
  private void grow(int keys, boolean withSlack) {
    int[] oldDirect = direct;
    long[] oldSlots = slots;
    long oldBase = base;
    long range = max - min;
    if (range >= 0 && range < Math.min(WIDEST, SPARSEST * (8L + entries + counter.incoming))) {
      // Keys that have left the array on one side will go on in that direction.
      int slack = withSlack && oldDirect.length > 0 ? (int) range / 2 : 0;
      int below = 12 + (min < oldBase ? slack : 0);
      direct = new int[below + (int) range + 13 + (max - oldBase >= oldDirect.length ? slack : 0)];
      base = min - below;
      slots = NO_LONGS;
    } else {
      int bits = Math.max(5, 33 - Integer.numberOfLeadingZeros(keys));
      if (bits >= 30) {
        throw SplException.outOfMemory();
      }
      slots = new long[2 << bits];
      shift = 64 - bits;
      direct = NO_INTS;
    }
    if (oldDirect.length > 0 && slots.length == 0 && entries > 1) {
      // The old array may reach further than the new, but only with its slack.
      int skipped = (int) Math.max(0, base - oldBase);
      int at = (int) (oldBase + skipped - base);
      System.arraycopy(
          oldDirect, skipped, direct, at, Math.min(oldDirect.length - skipped, direct.length - at));
    } else if (entries > 1) {
      visit(oldDirect, oldBase, oldSlots, this::put);
    }
  }

  void forEach(Visitor visitor) {
    if (partitioned != null) {
      partitioned.forEach(visitor);
    } else if (ascending != null) {
      for (int i = 0; i < entries; i++) {
        visitor.visit(ascending[i], firstId + i);
      }
    } else {
      visit(direct, base, slots, visitor);
    }
  }

  private static void visit(int[] direct, long base, long[] slots, Visitor visitor) {
    for (int i = 0; i < direct.length; i++) {
      if (direct[i] != 0) {
        visitor.visit(base + i, direct[i] - 1);
      }
    }
    for (int i = 0; i < slots.length; i += 2) {
      if (slots[i + 1] != 0) {
        visitor.visit(slots[i], (int) slots[i + 1] - 1);
      }
    }
  }

  /** A list counts as the table that it may at any time become. */
  long bytes() {
    if (partitioned != null) {
      return 64L * Integer.highestOneBit(entries);
    }
    if (ascending != null) {
      return max - min >= 0 && max - min < (long) SPARSEST * entries
          ? 8L * entries + 4 * (max - min)
          : 64L * entries;
    }
    return 4L * (direct.length + spread.length) + 8L * slots.length;
  }
}
