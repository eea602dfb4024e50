package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.step.Buckets;
import org.jspecify.annotations.Nullable;

/** Groups by integers that lie close together, which number and order their own groups. */
final class DenseIntegers {
  private DenseIntegers() {}

  /**
   * The rows of each distinct key, in ascending order; null if there is a null or they are sparse.
   */
  static @Nullable Buckets buckets(Column keys, Job job) {
    if (!(keys instanceof WordColumn column)
        || !keys.type().isInteger()
        || keys.mayHold(Type.NULL)) {
      return null;
    }
    long[] words = column.words();
    int count = keys.size();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < count; row++) {
      min = Math.min(min, words[row]);
      max = Math.max(max, words[row]);
    }
    if (Long.compareUnsigned(max - min, count) >= 0) {
      return null;
    }
    int[] numbers = new int[count];
    for (int row = 0; row < count; row++) {
      numbers[row] = (int) (words[row] - min);
    }
    return Buckets.of(numbers, count, (int) (max - min) + 1, job).withoutEmpty();
  }
}
