package dev.spar.core.sort;

import dev.spar.core.data.Ints;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/**
 * A stable radix sort of row numbers, most significant bits first. Each pass takes its bits from
 * the span between the least and the greatest word in its range, so none is spent on a common
 * prefix.
 */
final class RadixSort {
  private static final int MOST_BITS = 11;

  /** Rows with their current words. A pass moves a range from one side to the other. */
  private static final class Side {
    final int[] rows;
    final long[] words;

    Side(int[] rows) {
      this.rows = rows;
      this.words = new long[rows.length];
    }
  }

  private final Digit[] digits;
  private final Job job;
  private final Side home;
  private final Side away;

  RadixSort(Digit[] digits, int[] rows, Job job) {
    this.digits = digits;
    this.job = job;
    int[] sorted = digits.length == 0 ? new int[0] : rows;
    Side[] sides = new Side[2];
    // Clearing so much memory takes as long as a pass of the sort.
    ParallelOwner threads =
        sorted.length > Thresholds.SORT_TASK_ROWS ? job::inParallel : ParallelOwner.ALONE;
    threads.inParallel(2, i -> sides[i] = new Side(i == 0 ? sorted : new int[sorted.length]));
    home = sides[0];
    away = sides[1];
  }

  void sort(int from, int to) {
    if (digits.length > 0 && to - from > 1) {
      sortBy(0, 0, from, to);
    }
  }

  /** Sorts rows that are at home and tie on all that comes before this digit and depth. */
  private void sortBy(int digit, int firstDepth, int from, int to) {
    int depth = firstDepth;
    load(digits[digit], depth, from, to);
    while (digits[digit].continues(home.words[from]) && endOfTie(home.words, from, to) == to) {
      load(digits[digit], ++depth, from, to);
    }
    sortWords(home, digit, depth, from, to);
  }

  private void load(Digit digit, int depth, int from, int to) {
    int parts = digit.ranksRange() ? 1 : parts(from, to);
    if (parts == 1) {
      digit.load(home.rows, from, to, depth, home.words);
    } else {
      job.inParallel(
          parts,
          part ->
              digit.load(
                  home.rows,
                  cut(from, to, part, parts),
                  cut(from, to, part + 1, parts),
                  depth,
                  home.words));
    }
  }

  private void sortWords(Side side, int digit, int depth, int from, int to) {
    long[] words = side.words;
    if (to - from <= Thresholds.INSERTION_SORT_ROWS) {
      insertionSort(side, from, to);
    } else if (!ascends(words, from, to)) {
      distribute(side, digit, depth, from, to);
      return;
    }
    finish(side, digit, depth, from, to);
  }

  private void distribute(Side side, int digit, int depth, int from, int to) {
    long[] words = side.words;
    long least = words[from];
    long greatest = least;
    for (int i = from; i < to; i++) {
      long word = words[i];
      if (word < least) {
        least = word;
      } else if (word > greatest) {
        greatest = word;
      }
    }
    int bits = Math.min(MOST_BITS, 31 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(greatest - least) - bits);
    int buckets = (int) ((greatest - least) >>> shift) + 1;
    Side target = side == home ? away : home;
    int parts = parts(from, to);
    if (parts == 1) {
      int[] places = count(words, from, to, least, shift, buckets);
      toPlaces(new int[][] {places}, from);
      scatter(side, target, from, to, least, shift, places);
      sortBuckets(target, digit, depth, from, places, 0, buckets);
    } else {
      int[] ends = scatterInParallel(side, target, from, to, least, shift, buckets);
      sortBucketsInParallel(target, digit, depth, from, ends);
    }
  }

  /** Returns where each bucket ends. */
  private int[] scatterInParallel(
      Side side, Side target, int from, int to, long least, int shift, int buckets) {
    int parts = parts(from, to);
    int[] cuts = new int[parts + 1];
    Arrays.setAll(cuts, part -> cut(from, to, part, parts));
    int[][] places = new int[parts][];
    job.inParallel(
        parts,
        part ->
            places[part] = count(side.words, cuts[part], cuts[part + 1], least, shift, buckets));
    toPlaces(places, from);
    job.inParallel(
        parts,
        part -> scatter(side, target, cuts[part], cuts[part + 1], least, shift, places[part]));
    return places[parts - 1];
  }

  private void sortBucketsInParallel(Side side, int digit, int depth, int from, int[] ends) {
    Ints firsts = new Ints();
    firsts.add(0);
    int start = from;
    for (int bucket = 0; bucket < ends.length; bucket++) {
      if (ends[bucket] - start >= Thresholds.SORT_TASK_ROWS / 2 || bucket == ends.length - 1) {
        firsts.add(bucket + 1);
        start = ends[bucket];
      }
    }
    job.inParallel(
        firsts.size() - 1,
        part -> {
          int first = firsts.get(part);
          int begin = first == 0 ? from : ends[first - 1];
          sortBuckets(side, digit, depth, begin, ends, first, firsts.get(part + 1));
        });
  }

  /** A stretch of short buckets takes one insertion sort, in which no row leaves its bucket. */
  private void sortBuckets(
      Side side, int digit, int depth, int from, int[] ends, int firstBucket, int endBucket) {
    int stretch = from;
    int start = from;
    for (int bucket = firstBucket; bucket < endBucket; bucket++) {
      int end = ends[bucket];
      if (end - start > Thresholds.INSERTION_SORT_ROWS) {
        insertionSort(side, stretch, start);
        finish(side, digit, depth, stretch, start);
        sortWords(side, digit, depth, start, end);
        stretch = end;
      }
      start = end;
    }
    insertionSort(side, stretch, start);
    finish(side, digit, depth, stretch, start);
  }

  /** Brings home rows whose words are in order, and sorts those that tie. */
  private void finish(Side side, int digit, int depth, int from, int to) {
    if (side != home) {
      System.arraycopy(side.rows, from, home.rows, from, to - from);
    }
    boolean last = digit == digits.length - 1;
    if (last && !(digits[digit] instanceof TextDigit)) {
      return;
    }
    for (int start = from; start < to; ) {
      int end = endOfTie(side.words, start, to);
      if (end - start > 1 && digits[digit].continues(side.words[start])) {
        sortBy(digit, depth + 1, start, end);
      } else if (end - start > 1 && !last) {
        sortBy(digit + 1, 0, start, end);
      }
      start = end;
    }
  }

  private static int[] count(long[] words, int from, int to, long least, int shift, int buckets) {
    int[] counts = new int[buckets];
    for (int i = from; i < to; i++) {
      counts[(int) ((words[i] - least) >>> shift)]++;
    }
    return counts;
  }

  /** Turns each part's count for each bucket into the place of its first row there. */
  private static void toPlaces(int[][] counts, int from) {
    int place = from;
    for (int bucket = 0; bucket < counts[0].length; bucket++) {
      for (int[] part : counts) {
        int count = part[bucket];
        part[bucket] = place;
        place += count;
      }
    }
  }

  private static void scatter(
      Side source, Side target, int from, int to, long least, int shift, int[] places) {
    for (int i = from; i < to; i++) {
      long word = source.words[i];
      int place = places[(int) ((word - least) >>> shift)]++;
      target.words[place] = word;
      target.rows[place] = source.rows[i];
    }
  }

  private static void insertionSort(Side side, int from, int to) {
    long[] words = side.words;
    int[] rows = side.rows;
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      if (words[i - 1] > word) {
        int row = rows[i];
        int at = i;
        for (; at > from && words[at - 1] > word; at--) {
          words[at] = words[at - 1];
          rows[at] = rows[at - 1];
        }
        words[at] = word;
        rows[at] = row;
      }
    }
  }

  private static boolean ascends(long[] words, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (words[i - 1] > words[i]) {
        return false;
      }
    }
    return true;
  }

  private static int endOfTie(long[] words, int from, int to) {
    int end = from + 1;
    while (end < to && words[end] == words[from]) {
      end++;
    }
    return end;
  }

  private int parts(int from, int to) {
    return to - from < 2 * Thresholds.SORT_TASK_ROWS
        ? 1
        : Math.min(2 * job.settings().threads(), (to - from) / Thresholds.SORT_TASK_ROWS);
  }

  private static int cut(int from, int to, int part, int parts) {
    return from + (int) ((long) (to - from) * part / parts);
  }
}
