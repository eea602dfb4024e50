package dev.spar.core.aggregate;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;

/** {@code sum(x)}. */
public record Sum(MemberExpr value) implements UnaryAggregate {
  @Override
  public Accumulator accumulator(Execution run) {
    return new Sums();
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public @Nullable Object of(Batch batch, Execution run) {
    return of(value.values(batch));
  }

  /** The sum of the numbers among the values; null if there are none. */
  public static @Nullable Object of(Column values) {
    try {
      return inOrder(values);
    } catch (SplException failure) {
      if (failure.code() != ErrorCode.OVERFLOW) {
        throw failure;
      }
      Sums wide = new Sums(); // The total may still fit.
      wide.add(values, GroupedRows.zeros(values.size()), 1);
      return wide.finish().get(0);
    }
  }

  private static @Nullable Object inOrder(Column values) {
    if (values instanceof WordColumn words && values.size() > 0) {
      if (words.type().isInteger()) {
        long[] addends = words.words();
        long sum = 0;
        for (int i = 0, count = words.size(); i < count; i++) {
          sum = Arithmetic.add(sum, addends[i]);
        }
        return sum;
      } else if (words.type() == Type.FLOAT) {
        return Sums.ofFloats(0, words.words(), words.size());
      }
    }
    if (values instanceof DecimalColumn decimals) {
      DecimalSums sums =
          new DecimalSums(
              (group, carried) -> {
                throw Arithmetic.overflow();
              });
      sums.add(decimals, GroupedRows.zeros(values.size()), 0, 1);
      return values.size() == 0 ? null : sums.finish().get(0);
    }
    Object sum = null;
    for (int i = 0; i < values.size(); i++) {
      Number number = Sums.addend(values.get(i));
      if (number != null) {
        sum = Arithmetic.add(sum == null ? (Object) 0L : sum, number);
      }
    }
    return sum;
  }

  @Override
  public String toString() {
    return "sum(" + value + ")";
  }
}
