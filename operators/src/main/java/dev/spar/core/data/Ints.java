package dev.spar.core.data;

import java.util.Arrays;

/** A growable list of ints, such as row numbers. */
public final class Ints {
  private static final int MOST_KEPT = 1 << 16;
  private static volatile int[] counting = {};

  private int[] values;
  private int size;

  public Ints() {
    this(8);
  }

  public Ints(int capacity) {
    values = new int[capacity];
  }

  public static int[] range(int from, int to) {
    int[] range = new int[to - from];
    for (int i = 0; i < range.length; i++) {
      range[i] = from + i;
    }
    return range;
  }

  /**
   * The run that each place belongs to.
   *
   * @param offsets where each run starts, then where the last one ends
   */
  public static int[] runOfEach(int[] offsets, int runs) {
    int[] owners = new int[offsets[runs]];
    for (int run = 0; run < runs && offsets[run] < owners.length; run++) {
      owners[offsets[run]] = run;
    }
    // One flat loop, since a loop for each short run would be mispredicted at every end.
    for (int place = 0, run = 0; place < owners.length; place++) {
      run = Math.max(run, owners[place]);
      owners[place] = run;
    }
    return owners;
  }

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, Column.grownCapacity(size));
    }
    values[size++] = value;
  }

  /** Adds the first few of an array. */
  public void addAll(int[] more, int count) {
    int needed = Math.addExact(size, count);
    if (needed > values.length) {
      values = Arrays.copyOf(values, Column.grownCapacity(needed));
    }
    System.arraycopy(more, 0, values, size, count);
    size = needed;
  }

  public int get(int index) {
    return values[index];
  }

  public void set(int index, int value) {
    values[index] = value;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public int[] toArray() {
    return Arrays.copyOf(values, size);
  }

  /** For reading only: the numbers from 0 up to at least this count. */
  public static int[] upTo(int count) {
    int[] known = counting;
    if (known.length < count) {
      known = range(0, count);
      if (count <= MOST_KEPT) {
        counting = known;
      }
    }
    return known;
  }
}
