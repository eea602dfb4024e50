package dev.spar.core.search;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Values;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The indexes from {@code from} up to {@code to}. An empty one still says where it lies. */
public record IndexRange(int from, int to) {
  public static IndexRange of(Seq members) {
    return new IndexRange(0, members.size());
  }

  public boolean isEmpty() {
    return from >= to;
  }

  /** By bisection, the first index at which a test that starts false turns true; else the end. */
  public int firstWhere(IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** By bisection, the part where a function that ascends is 0. */
  public IndexRange zeros(IntUnaryOperator order) {
    int start = firstWhere(i -> order.applyAsInt(i) >= 0);
    int end = start < to && order.applyAsInt(start) == 0 ? start + 1 : start;
    boolean repeats = end > start && end < to && order.applyAsInt(end) == 0;
    return new IndexRange(
        start, repeats ? new IndexRange(end, to).firstWhere(i -> order.applyAsInt(i) > 0) : end);
  }

  /** The part that holds a value, given that the members ascend. */
  public IndexRange holding(Seq members, @Nullable Object value) {
    if (members.readyColumn() instanceof WordColumn words && areIntegers(words, value)) {
      long[] integers = words.words();
      long wanted = Type.LONG.word(value);
      return zeros(i -> Long.compare(integers[i], wanted));
    }
    return zeros(i -> Values.compare(members.get(i), value));
  }

  /** At most {@code limit} of its indexes, from its start or, backwards, from its end. */
  public int[] indexes(boolean backwards, int limit) {
    int[] indexes = new int[Math.max(0, Math.min(limit, to - from))];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = backwards ? to - 1 - i : from + i;
    }
    return indexes;
  }

  static boolean areIntegers(WordColumn values, @Nullable Object value) {
    return values.tags() == null && values.type().isInteger() && Type.of(value).isInteger();
  }
}
