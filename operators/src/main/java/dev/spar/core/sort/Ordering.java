package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.text.Collator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows, each given as its values in a few key columns. It agrees with {@link
 * dev.spar.core.value.Values#compare}, and every result is stable. Immutable.
 */
public final class Ordering {

  /** Any number of keys, each ascending with its nulls first. */
  public static final Ordering ASCENDING =
      new Ordering(new Direction[] {Direction.ASCENDING}, null);

  private final Direction[] directions;
  private final @Nullable Collator collator;
  private final boolean matchesCodes;

  /**
   * Takes over the array, whose last direction serves for any further keys.
   *
   * @param locale whose collation orders strings; null for the order of their UTF-16 code units
   */
  public Ordering(Direction[] directions, @Nullable Locale locale) {
    this(directions, locale == null ? null : Collator.getInstance(locale), false);
  }

  private Ordering(Direction[] directions, @Nullable Collator collator, boolean matchesCodes) {
    this.directions = directions;
    this.collator = collator;
    this.matchesCodes = matchesCodes;
  }

  /**
   * The same, but an integer meets a string as text. That is an order only while the integers
   * ascend as text too.
   */
  public Ordering matchingCodes() {
    return new Ordering(directions, collator, true);
  }

  public static Ordering of(Direction... directions) {
    return new Ordering(directions, null);
  }

  /** The first {@code count} row numbers in ascending order of the keys. */
  public static int[] ascending(Column[] keys, int count, Job job) {
    return ASCENDING.sort(keys, count, job);
  }

  /** The first {@code count} row numbers, in this order. */
  public int[] sort(Column[] keys, int count, Job job) {
    int[] rows = Ints.range(0, count);
    if (count <= Thresholds.COMPARED_ROWS) {
      insertionSort(keys, rows);
    } else {
      new RadixSort(Digits.of(this, keys, count, job), rows, job).sort(0, count);
    }
    return rows;
  }

  /** Likewise, but each of the consecutive ranges that {@code offsets} mark is sorted by itself. */
  public int[] sortEach(Column[] keys, int[] offsets, int ranges, Job job) {
    int[] rows = Ints.range(0, offsets[ranges]);
    RadixSort sorter = new RadixSort(Digits.of(this, keys, rows.length, job), rows, job);
    int parts = Math.max(1, Math.min(ranges, rows.length / Thresholds.SORT_TASK_ROWS));
    job.inParallel(
        parts,
        part -> {
          for (int range = (int) ((long) ranges * part / parts);
              range < (long) ranges * (part + 1) / parts;
              range++) {
            sorter.sort(offsets[range], offsets[range + 1]);
          }
        });
    return rows;
  }

  /** The first {@code limit} of what {@link #sort} gives, without sorting the others. */
  public int[] first(Column[] keys, int count, int limit, Job job) {
    return firstOfEach(keys, new int[] {0, count}, 1, limit, job);
  }

  /** The first {@code limit} rows of each range, or all of a shorter one, end to end. */
  public int[] firstOfEach(Column[] keys, int[] offsets, int ranges, int limit, Job job) {
    return HeapSelection.firstOfEach(this, keys, offsets, ranges, limit, job);
  }

  /**
   * Negative, zero or positive as row {@code i} of some keys lies before row {@code j} of others.
   */
  public int compare(Column[] left, int i, Column[] right, int j) {
    return compare(left, i, right, j, left.length);
  }

  /** Likewise, by at most {@code width} keys, and only by as many as both rows have. */
  int compare(Column[] left, int i, Column[] right, int j, int width) {
    int common = Math.min(width, Math.min(left.length, right.length));
    for (int key = 0; key < common; key++) {
      int order = compare(direction(key), left[key], i, right[key], j);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  int compare(Direction direction, Column left, int i, Column right, int j) {
    int order = Comparisons.compare(left, i, right, j, collator, matchesCodes);
    if (order == 0 || direction == Direction.ASCENDING) {
      return order;
    }
    boolean reversed =
        (left.isNull(i) || right.isNull(j)) ? direction.nullsLast() : direction.descends();
    return reversed ? -order : order;
  }

  /** {@link dev.spar.core.value.Values#compare} for values that lie in columns. */
  public static int compareValues(Column left, int i, Column right, int j) {
    return Comparisons.compare(left, i, right, j, null, false);
  }

  /** Compares two values as one of the keys does. */
  public int compareKey(int key, Column left, int i, Column right, int j) {
    return compare(direction(key), left, i, right, j);
  }

  /** Where the rows of {@code order} end that tie with the one at {@code from}. */
  int endOfTie(Column[] keys, int[] order, int from) {
    int end = from + 1;
    while (end < order.length && compare(keys, order[from], keys, order[end]) == 0) {
      end++;
    }
    return end;
  }

  Direction direction(int key) {
    return directions[Math.min(key, directions.length - 1)];
  }

  @Nullable Collator collator() {
    return collator;
  }

  private void insertionSort(Column[] keys, int[] rows) {
    if (keys.length == 1 && keys[0] instanceof WordColumn column && column.tags() == null) {
      insertionSort(column, rows);
      return;
    }
    for (int row = 1; row < rows.length; row++) {
      int at = row;
      for (; at > 0 && compare(keys, rows[at - 1], keys, row) > 0; at--) {
        rows[at] = rows[at - 1];
      }
      rows[at] = row;
    }
  }

  /** Scripts sort a handful of numbers in tight loops. */
  private void insertionSort(WordColumn key, int[] rows) {
    long[] values = key.words();
    boolean floats = key.mayHold(Type.FLOAT);
    long flip = direction(0).descends() ? -1 : 0;
    for (int row = 1; row < rows.length; row++) {
      long word = word(values[row], floats) ^ flip;
      int at = row;
      for (; at > 0 && (word(values[rows[at - 1]], floats) ^ flip) > word; at--) {
        rows[at] = rows[at - 1];
      }
      rows[at] = row;
    }
  }

  private static long word(long value, boolean isFloat) {
    return isFloat ? Digit.ofFloat(Double.longBitsToDouble(value)) : value;
  }
}
