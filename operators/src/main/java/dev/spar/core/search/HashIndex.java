package dev.spar.core.search;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.key.KeyTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where each value, or each key, occurs in one sequence. It is built once scans have cost about as
 * much, extended after appends, and dropped after any other change. Many threads may look up at
 * once while none changes the sequence.
 */
final class HashIndex {
  /** Scanning this many members costs as much as indexing one. */
  private static final int SCANS_A_BUILD = 6;

  private final Seq members;
  private final int edits;

  /** How many key fields it covers; 0 if it covers the members themselves. */
  private final int keyParts;

  private final KeyTable ids;
  private final Ints firsts = new Ints();
  private final Ints lasts = new Ints();
  private final Ints successors = new Ints();
  private final Set<Store> stores = new HashSet<>();
  private Watch[] watches = {};
  private long scanned;
  private boolean unindexable;
  private volatile int covered;

  private record Watch(Store store, int keyEdits) {}

  HashIndex(Seq members, int keyParts) {
    this.members = members;
    this.edits = members.edits();
    this.keyParts = keyParts;
    this.ids = new KeyTable(Math.max(1, keyParts));
  }

  boolean isCurrent(int wantedParts) {
    for (Watch watch : watches) {
      if (watch.store.keyEdits() != watch.keyEdits) {
        return false;
      }
    }
    return edits == members.edits() && keyParts == wantedParts;
  }

  /** Counts a scan that was made for want of the index. */
  void charge(int length) {
    scanned += length;
  }

  /** Whether it can answer now, having been built or extended if that is due. */
  boolean isReady() {
    int size = members.size();
    int known = covered;
    return known == size || ((known > 0 || scanned >= (long) SCANS_A_BUILD * size) && cover());
  }

  /** Takes in the members that it lacks; false if their values could change unnoticed. */
  synchronized boolean cover() {
    int from = covered;
    int size = members.size();
    if (unindexable || from == size) {
      return !unindexable;
    }
    Column added = members.column().slice(from, size);
    Set<Store> read = new HashSet<>();
    Column[] keys = keyParts == 0 ? new Column[] {added} : Keys.columns(added, keyParts, read);
    for (Column key : keys) {
      unindexable |= key.mayHold(Type.SEQUENCE);
    }
    if (unindexable) {
      return false;
    }
    watch(read);
    int[] found = ids.add(keys, size - from);
    for (int i = from; i < size; i++) {
      int id = found[i - from];
      successors.add(-1);
      if (id == firsts.size()) {
        firsts.add(i);
        lasts.add(i);
      } else {
        successors.set(lasts.get(id), i);
        lasts.set(id, i);
      }
    }
    covered = size;
    return true;
  }

  private void watch(Set<Store> read) {
    List<Watch> more = new ArrayList<>();
    for (Store store : read) {
      if (stores.add(store)) {
        more.add(new Watch(store, store.keyEdits()));
      }
    }
    if (!more.isEmpty()) {
      Collections.addAll(more, watches);
      watches = more.toArray(new Watch[0]);
    }
  }

  int first(@Nullable Object value) {
    int id = ids.find(value);
    return id < 0 ? -1 : firsts.get(id);
  }

  int firstWithKey(@Nullable Object[] parts) {
    int id = ids.findRow(parts);
    return id < 0 ? -1 : firsts.get(id);
  }

  int last(@Nullable Object value) {
    int id = ids.find(value);
    return id < 0 ? -1 : lasts.get(id);
  }

  /** The next index with the same value as this one, or -1. */
  int next(int index) {
    return successors.get(index);
  }
}
