package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import org.jspecify.annotations.Nullable;

/** Finds the first few rows of an order on a bounded heap, whose root is the worst row kept. */
final class HeapSelection {
  /** A heap pays when it keeps at most one row in this many. */
  private static final int ROWS_A_KEPT_ROW = 8;

  private final Ordering ordering;
  private final Column[] keys;

  /** The first key as words, which settle most comparisons; null if it has no such form. */
  private final long @Nullable [] leads;

  private final int[] heap;

  private HeapSelection(Ordering ordering, Column[] keys, int count, int limit) {
    this.ordering = ordering;
    this.keys = keys;
    this.leads = keys.length == 0 ? null : leads(keys[0], ordering.direction(0), count);
    this.heap = new int[limit];
  }

  static int[] firstOfEach(
      Ordering ordering, Column[] keys, int[] offsets, int ranges, int limit, Job job) {
    int total = 0;
    for (int range = 0; range < ranges; range++) {
      total += Math.min(limit, offsets[range + 1] - offsets[range]);
    }
    int count = offsets[ranges];
    int[] chosen = new int[total];
    if (total == 0) {
      return chosen;
    }
    boolean sorts = limit > 3 && total > count / ROWS_A_KEPT_ROW;
    int[] sorted = null;
    if (sorts) {
      sorted =
          ranges == 1
              ? ordering.sort(keys, count, job)
              : ordering.sortEach(keys, offsets, ranges, job);
    }
    HeapSelection selection =
        sorts ? null : new HeapSelection(ordering, keys, count, Math.min(limit, count));
    int at = 0;
    for (int range = 0; range < ranges; range++) {
      int kept = Math.min(limit, offsets[range + 1] - offsets[range]);
      if (sorted != null) {
        System.arraycopy(sorted, offsets[range], chosen, at, kept);
      } else if (selection != null && kept > 0) {
        selection.select(offsets[range], offsets[range + 1], kept, chosen, at);
      }
      at += kept;
    }
    return chosen;
  }

  static long @Nullable [] leads(Column key, Direction direction, int count) {
    Digit digit = Digits.ofWords(key, direction);
    if (digit == null) {
      return null;
    }
    long[] words = new long[count];
    digit.load(Ints.upTo(count), 0, count, 0, words);
    if (key.mayHold(Type.NULL)) {
      long ofNull = direction.nullsLast() ? Long.MAX_VALUE : Long.MIN_VALUE;
      for (int row = 0; row < count; row++) {
        words[row] = key.isNull(row) ? ofNull : words[row];
      }
    }
    return words;
  }

  private void select(int from, int to, int kept, int[] into, int at) {
    for (int i = 0; i < kept; i++) {
      heap[i] = from + i;
    }
    for (int i = kept / 2 - 1; i >= 0; i--) {
      sink(heap[i], i, kept);
    }
    for (int row = from + kept; row < to; row++) {
      if (precedes(row, heap[0])) {
        sink(row, 0, kept);
      }
    }
    for (int size = kept - 1; size >= 0; size--) {
      into[at + size] = heap[0];
      sink(heap[size], 0, size);
    }
  }

  private void sink(int row, int from, int size) {
    int at = from;
    for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
      int worse = child + 1 < size && precedes(heap[child], heap[child + 1]) ? child + 1 : child;
      if (!precedes(row, heap[worse])) {
        break;
      }
      heap[at] = heap[worse];
      at = worse;
    }
    heap[at] = row;
  }

  private boolean precedes(int a, int b) {
    if (leads != null && leads[a] != leads[b]) {
      return leads[a] < leads[b];
    }
    int order = ordering.compare(keys, a, keys, b);
    return order == 0 ? a < b : order < 0;
  }
}
