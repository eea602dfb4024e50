package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows sorted into numbered buckets, each in its original order.
 *
 * @param rows null if they are all the rows, unmoved
 * @param offsets where each bucket starts in {@code rows}, then where the last one ends
 */
public record Buckets(int @Nullable [] rows, int[] offsets) {

  /** A counting sort. A row whose bucket is negative is left out. */
  public static Buckets of(int[] bucketOfRow, int rowCount, int bucketCount, Job job) {
    int worthwhile = rowCount / Math.max(Thresholds.BUCKET_TASK_ROWS, bucketCount);
    int parts = Math.max(1, Math.min(job.settings().threads(), worthwhile));
    int[][] next = new int[parts][bucketCount];
    inParts(parts, rowCount, job, (part, from, to) -> count(bucketOfRow, from, to, next[part]));
    int[] offsets = new int[bucketCount + 1];
    int total = 0;
    for (int bucket = 0; bucket < bucketCount; bucket++) {
      for (int[] places : next) {
        int count = places[bucket];
        places[bucket] = total;
        total += count;
      }
      offsets[bucket + 1] = total;
    }
    int[] rows = new int[total];
    inParts(
        parts, rowCount, job, (part, from, to) -> place(bucketOfRow, from, to, next[part], rows));
    return new Buckets(rows, offsets);
  }

  /** Where a row may be in several buckets: from a row and a bucket for each entry. */
  public static Buckets ofEntries(Ints rows, Ints buckets, int bucketCount, Job job) {
    Buckets entries = of(buckets.toArray(), buckets.size(), bucketCount, job);
    int[] placed = new int[entries.rowCount()];
    Arrays.setAll(placed, place -> rows.get(entries.row(place)));
    return new Buckets(placed, entries.offsets);
  }

  private interface Work {
    void on(int part, int from, int to);
  }

  private static void inParts(int parts, long rows, Job job, Work work) {
    if (parts == 1) {
      work.on(0, 0, (int) rows);
    } else {
      job.inParallel(
          parts, i -> work.on(i, (int) (rows * i / parts), (int) (rows * (i + 1) / parts)));
    }
  }

  private static void count(int[] bucketOfRow, int from, int to, int[] counts) {
    for (int row = from; row < to; row++) {
      if (bucketOfRow[row] >= 0) {
        counts[bucketOfRow[row]]++;
      }
    }
  }

  private static void place(int[] bucketOfRow, int from, int to, int[] next, int[] rows) {
    for (int row = from; row < to; row++) {
      if (bucketOfRow[row] >= 0) {
        rows[next[bucketOfRow[row]]++] = row;
      }
    }
  }

  public int size() {
    return offsets.length - 1;
  }

  public int row(int place) {
    return rows == null ? place : rows[place];
  }

  public int rowCount() {
    return offsets[size()];
  }

  /** The bucket of each place. */
  public int[] owners() {
    return Ints.runOfEach(offsets, size());
  }

  public Buckets withoutEmpty() {
    Ints ends = new Ints(offsets.length);
    ends.add(0);
    for (int bucket = 0; bucket < size(); bucket++) {
      if (offsets[bucket + 1] > offsets[bucket]) {
        ends.add(offsets[bucket + 1]);
      }
    }
    return new Buckets(rows, ends.toArray());
  }

  /** Some of the buckets, in the order given. */
  public Buckets pick(int[] buckets) {
    int[] ends = new int[buckets.length + 1];
    Ints picked = new Ints();
    for (int i = 0; i < buckets.length; i++) {
      for (int at = offsets[buckets[i]]; at < offsets[buckets[i] + 1]; at++) {
        picked.add(row(at));
      }
      ends[i + 1] = picked.size();
    }
    return new Buckets(picked.toArray(), ends);
  }

  /** Its buckets in order, in parts that have at least so many rows, the last one aside. */
  public List<Buckets> split(int rowsAPart) {
    List<Buckets> parts = new ArrayList<>();
    for (int first = 0, end = 1; end <= size(); end++) {
      if (offsets[end] - offsets[first] >= rowsAPart || end == size()) {
        int[] ends = Arrays.copyOfRange(offsets, first, end + 1);
        for (int i = 0; i < ends.length; i++) {
          ends[i] -= offsets[first];
        }
        parts.add(
            new Buckets(
                rows == null
                    ? Ints.range(offsets[first], offsets[end])
                    : Arrays.copyOfRange(rows, offsets[first], offsets[end]),
                ends));
        first = end;
      }
    }
    return parts;
  }

  /** The first row of each bucket, -1 for an empty one. */
  public int[] firstRows() {
    int[] firsts = new int[size()];
    for (int i = 0; i < firsts.length; i++) {
      firsts[i] = offsets[i] == offsets[i + 1] ? -1 : row(offsets[i]);
    }
    return firsts;
  }

  /** The values of the rows, bucket after bucket. */
  public Column arrange(Column values) {
    return rows == null ? values.share() : values.gatherShared(rows);
  }

  /** A sequence of the values for each bucket. */
  public Column lists(Column values) {
    Column items = arrange(values);
    if (items.size() == 0
        && items.store() == null
        && values.size() > 0
        && values.get(0) instanceof Rec record) {
      // Empty groups still tell which names are their records' fields.
      items = CodedColumn.range(record.store(), 0, 0);
    }
    return CodedColumn.allOf(new Lists(items, offsets));
  }
}
