package dev.spar.core.key;

import dev.spar.core.data.Column;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives each distinct key an id, counting from 0 in order of first appearance. A key is one value
 * from each of some columns, and values match as under {@code ==}, null with null included.
 *
 * <p>Many threads may {@code find} at once, while none adds.
 */
public final class KeyTable {
  private final ValueIds[] parts;

  /** Null unless there are several parts. */
  private final @Nullable TupleIds tuples;

  private int size;

  /** With no key columns, all rows have the same key. */
  public KeyTable(int keyCount) {
    this(keyCount, false);
  }

  /**
   * @param matchesCodes whether an integer also matches the string of its digits; see {@link Codes}
   */
  public KeyTable(int keyCount, boolean matchesCodes) {
    this(keyCount, key -> matchesCodes);
  }

  /** Likewise, but for each key column apart. */
  public KeyTable(int keyCount, IntPredicate matchesCodes) {
    parts = new ValueIds[keyCount];
    tuples = keyCount > 1 ? new TupleIds(keyCount) : null;
    for (int i = 0; i < keyCount; i++) {
      parts[i] = new ValueIds(matchesCodes.test(i));
    }
  }

  /** The ids of the first {@code count} rows, in a new array; new keys get the next ids. */
  public int[] add(Column[] keys, int count) {
    return add(keys, count, ParallelOwner.ALONE);
  }

  /** Likewise, on several threads if the rows are many. */
  public int[] add(Column[] keys, int count, ParallelOwner helpers) {
    if (parts.length == 0) {
      size = Math.max(size, Math.min(count, 1));
      return new int[count];
    }
    ParallelOwner threads = count > Thresholds.KEY_TASK_ROWS ? helpers : ParallelOwner.ALONE;
    int[][] ids = new int[parts.length][];
    if (tuples == null) {
      ids[0] = parts[0].add(keys[0], count, threads);
    } else {
      int[] counts = new int[parts.length];
      threads.inParallel(
          parts.length,
          i -> {
            ids[i] = parts[i].add(keys[i], count, threads);
            counts[i] = parts[i].size();
          });
      tuples.add(ids, counts, threads);
    }
    size = tuples == null ? parts[0].size() : tuples.count();
    return ids[0];
  }

  /** Whether it has grown so large that it takes many rows at once far faster than batches. */
  public boolean outgrowsCache() {
    boolean outgrows = tuples != null && tuples.outgrowsCache();
    for (ValueIds part : parts) {
      outgrows |= part.outgrowsCache();
    }
    return outgrows;
  }

  /** For a table of one key column. */
  public int[] add(Column keys) {
    return add(new Column[] {keys}, keys.size());
  }

  /** The ids of the first {@code count} rows, in a new array; -1 for a key that was never added. */
  public int[] find(Column[] keys, int count) {
    if (parts.length == 0) {
      int[] ids = new int[count];
      Arrays.fill(ids, size - 1);
      return ids;
    }
    int[][] ids = new int[parts.length][];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = parts[i].ids(keys[i], count, false);
    }
    if (tuples != null) {
      tuples.find(ids);
    }
    return ids[0];
  }

  /** For a table of one key column. */
  public int[] findAll(Column keys) {
    return find(new Column[] {keys}, keys.size());
  }

  /** The id of a value in a table of one key column, or -1. */
  public int find(@Nullable Object value) {
    return parts[0].id(value, false);
  }

  /** The id of one key, given a value for each key column, or -1. */
  public int findRow(@Nullable Object[] values) {
    if (tuples == null) {
      return find(values[0]);
    }
    int[] ids = new int[parts.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = parts[i].id(values[i], false);
    }
    return tuples.find(ids, 0);
  }

  /** How many distinct keys it holds. */
  public int size() {
    return size;
  }

  /** Roughly the memory that it holds. */
  public long bytes() {
    long total = tuples == null ? 0 : tuples.bytes();
    for (ValueIds part : parts) {
      total += part.bytes();
    }

    return total;
  }

  /**
   * The row at which each new key first appears.
   *
   * @param ids what {@link #add} has just returned
   * @param sizeBefore the size before that call
   */
  public int[] firstRows(int[] ids, int sizeBefore) {
    int[] rows = new int[size - sizeBefore];
    // Without a branch, which would be mispredicted at most new keys.
    for (int row = 0, found = 0; found < rows.length; row++) {
      rows[found] = row;
      found += (sizeBefore + found - 1 - ids[row]) >>> 31;
    }
    return rows;
  }
}
