package dev.spar.core.group;

import dev.spar.core.aggregate.Accumulator;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.HeldColumn;
import dev.spar.core.aggregate.Spillable;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Origins;
import dev.spar.core.exec.Execution;
import dev.spar.core.spill.MemoryShare;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys and the accumulators of the groups met so far. */
final class GroupStates implements AutoCloseable {
  private final HeldColumn[] keys;
  private final Accumulator[] accumulators;
  private final Execution run;
  private @Nullable MemoryShare memory;
  private int size;

  GroupStates(int keyCount, List<Aggregate> aggregates, Execution run) {
    this.run = run;
    keys = new HeldColumn[keyCount];
    for (int i = 0; i < keyCount; i++) {
      keys[i] = new HeldColumn(run);
    }
    accumulators = new Accumulator[aggregates.size()];
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i] = aggregates.get(i).accumulator(run);
    }
  }

  int size() {
    return size;
  }

  /** Opens more groups, each of which must now be given a member. */
  void open(Column[] newKeys, int count) {
    for (int i = 0; i < keys.length; i++) {
      keys[i].add(newKeys[i]);
    }
    size += count;
  }

  /** A table with which to {@link #assign} rows. */
  GroupIds newIds(Grouping by) {
    return new GroupIds(by, key -> keys[key].column());
  }

  /** The group of each row, opening one for each key that the table has not seen. */
  int[] assign(GroupIds table, Column[] rowKeys, int count) {
    int[] groups = table.add(rowKeys, count, run);
    if (table.size() > size) {
      int[] firsts = table.firstRows(groups, size);
      open(Columns.gather(rowKeys, firsts), firsts.length);
    }
    return groups;
  }

  Accumulator accumulator(int aggregate) {
    return accumulators[aggregate];
  }

  Summary finish() {
    Column[] all = new Column[keys.length + accumulators.length];
    for (int i = 0; i < keys.length; i++) {
      all[i] = keys[i].column();
    }
    for (int i = 0; i < accumulators.length; i++) {
      all[keys.length + i] = size == 0 ? Column.empty() : accumulators[i].finish();
    }
    Origins.reunite(all, run);
    return new Summary(
        Arrays.copyOf(all, keys.length), Arrays.copyOfRange(all, keys.length, all.length), size);
  }

  /**
   * Reserves memory for the states as they are, for other bytes, and for all their arrays to
   * double. If that is refused, the accumulators that can spill do so from now on.
   */
  boolean reserve(long otherBytes) {
    memory = memory != null ? memory : new MemoryShare(run.job());
    long bytes = bytes() + otherBytes;
    if (memory.fits(2 * bytes)) {
      return true;
    }
    memory.fits(bytes);
    for (Accumulator accumulator : accumulators) {
      if (accumulator instanceof Spillable spillable) {
        spillable.spill();
      }
    }
    return false;
  }

  /** Gives back its memory, and deletes its files. */
  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
    for (Accumulator accumulator : accumulators) {
      if (accumulator instanceof Spillable spillable) {
        spillable.close();
      }
    }
  }

  long bytes() {
    long total = 0;
    for (HeldColumn key : keys) {
      total += key.bytes();
    }
    for (Accumulator accumulator : accumulators) {
      total += accumulator.bytes();
    }
    return total;
  }
}
