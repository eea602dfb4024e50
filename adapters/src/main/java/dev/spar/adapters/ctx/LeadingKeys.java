package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.sort.Ordering;
import dev.spar.core.value.Texts;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The leading fields of rows, as keys. */
final class LeadingKeys {
  private LeadingKeys() {}

  static Column[] of(ColumnarRows rows, int keys) {
    return IntStream.range(0, keys).mapToObj(rows::column).toArray(Column[]::new);
  }

  static String describe(Column[] keys, int row) {
    return Arrays.stream(keys)
        .map(key -> key.get(row))
        .map(value -> value == null ? "null" : Texts.of(value))
        .collect(Collectors.joining(", "));
  }

  static SplException outOfOrder(Column[] later, int row, Column[] earlier, int earlierRow) {
    return new SplException(
        ErrorCode.OUT_OF_ORDER,
        "the keys are out of order: %s comes after %s"
            .formatted(describe(later, row), describe(earlier, earlierRow)));
  }

  /** The rows in key order, with only the last of those that have the same key. */
  static ColumnarRows lastOfEach(ColumnarRows rows, int keys, Job job) {
    Column[] columns = of(rows, keys);
    int[] order = Ordering.ascending(columns, rows.size(), job);
    return rows.gather(
        IntStream.range(0, order.length)
            .filter(
                i ->
                    i + 1 == order.length
                        || Ordering.ASCENDING.compare(columns, order[i], columns, order[i + 1])
                            != 0)
            .map(i -> order[i])
            .toArray());
  }

  /** Checks that the keys of a stream never fall. */
  static final class Ascent {
    private Column @Nullable [] last;

    /** Returns the rows whose key differs from the one before. */
    int[] check(Column[] keys, int count) {
      Ints rises = new Ints();
      for (int row = 0; row < count; row++) {
        Column[] before = row == 0 ? last : keys;
        int beforeRow = Math.max(0, row - 1);
        int order = before == null ? 1 : Ordering.ASCENDING.compare(keys, row, before, beforeRow);
        if (before != null && order < 0) {
          throw outOfOrder(keys, row, before, beforeRow).hint("Sort the rows first, with sortx.");
        } else if (order > 0) {
          rises.add(row);
        }
      }
      if (count > 0) {
        last = Arrays.stream(keys).map(key -> key.slice(count - 1, count)).toArray(Column[]::new);
      }
      return rises.toArray();
    }
  }
}
