package dev.spar.core.key;

import dev.spar.core.data.Column;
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

  /** {@code pairs[i]} numbers the keys as far as {@code parts[i + 1]}. */
  private final PairIds[] pairs;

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
    pairs = new PairIds[Math.max(0, keyCount - 1)];
    for (int i = 0; i < keyCount; i++) {
      parts[i] = new ValueIds(matchesCodes.test(i));
      if (i > 0) {
        pairs[i - 1] = new PairIds();
      }
    }
  }

  /** The ids of the first {@code count} rows, in a new array; new keys get the next ids. */
  public int[] add(Column[] keys, int count) {
    if (parts.length == 0) {
      size = Math.max(size, Math.min(count, 1));
      return new int[count];
    }
    int[] ids = parts[0].ids(keys[0], count, true);
    for (int i = 1; i < parts.length; i++) {
      int[] next = parts[i].ids(keys[i], count, true);
      pairs[i - 1].add(ids, next, parts[i].size());
    }
    size = parts.length == 1 ? parts[0].size() : pairs[pairs.length - 1].size();
    return ids;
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
    int[] ids = parts[0].ids(keys[0], count, false);
    for (int i = 1; i < parts.length; i++) {
      pairs[i - 1].find(ids, parts[i].ids(keys[i], count, false));
    }
    return ids;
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
    int id = parts[0].id(values[0], false);
    for (int i = 1; i < parts.length; i++) {
      id = pairs[i - 1].find(id, parts[i].id(values[i], false));
    }
    return id;
  }

  /** How many distinct keys it holds. */
  public int size() {
    return size;
  }

  /** Roughly the memory that it holds. */
  public long bytes() {
    long total = 0;
    for (ValueIds part : parts) {
      total += part.bytes();
    }
    for (PairIds pair : pairs) {
      total += pair.bytes();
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
    for (int row = 0, found = 0; found < rows.length; row++) {
      if (ids[row] == sizeBefore + found) {
        rows[found++] = row;
      }
    }
    return rows;
  }
}
