package dev.spar.core.aggregate;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** The aggregates that can be had for every prefix or suffix of a column in one pass. */
public enum RunningAggregate {
  SUM,
  MEAN,
  LEAST,
  GREATEST,
  COUNT;

  /** Null if it is none of them. */
  public static @Nullable RunningAggregate like(Aggregate aggregate) {
    if (aggregate instanceof Sum || aggregate instanceof Avg) {
      return aggregate instanceof Sum ? SUM : MEAN;
    } else if (aggregate instanceof Min min) {
      return min.nullWins() ? null : LEAST;
    }
    return aggregate instanceof Max ? GREATEST : aggregate instanceof Count ? COUNT : null;
  }

  /**
   * Its value for the first member, the first two and so on; or backwards, for the last ones. It
   * ends before a member that it fails on.
   */
  public Column over(Column values, boolean backwards) {
    if (this == SUM
        && values instanceof WordColumn words
        && words.tags() == null
        && words.type().isNumber()) {
      return sums(words, backwards);
    }
    ColumnBuilder results = new ColumnBuilder(values.size());
    Object state = null;
    int count = 0;
    try {
      for (int seen = 0; seen < values.size(); seen++) {
        Object value = values.get(backwards ? values.size() - 1 - seen : seen);
        if (this == COUNT) {
          count += Values.counts(value) ? 1 : 0;
          state = count;
        } else if (this == LEAST || this == GREATEST) {
          state =
              value != null && (state == null || beats(value, state, backwards)) ? value : state;
        } else if (Sums.addend(value) != null) {
          count++;
          state = Arithmetic.add(state == null ? (Object) 0L : state, value);
        }
        results.add(this == MEAN ? Arithmetic.divide(state, count) : state);
      }
    } catch (SplException raisedIfAWindowReachesIt) {
      // The shorter windows have their values.
    }
    return results.build();
  }

  private static Column sums(WordColumn numbers, boolean backwards) {
    long[] sums = new long[numbers.size()];
    boolean floats = numbers.type() == Type.FLOAT;
    int count = 0;
    for (long sum = 0; count < sums.length; count++) {
      long word = numbers.words()[backwards ? sums.length - 1 - count : count];
      long next =
          floats
              ? Double.doubleToRawLongBits(
                  Double.longBitsToDouble(sum) + Double.longBitsToDouble(word))
              : sum + word;
      if (!floats && ((sum ^ next) & (word ^ next)) < 0) {
        break;
      }
      sum = next;
      sums[count] = sum;
    }
    return new WordColumn(floats ? Type.FLOAT : Type.LONG, sums, count, null);
  }

  /** Of equal values, the one that stands first wins. */
  private boolean beats(Object value, Object best, boolean standsBefore) {
    int order = Values.compare(value, best);
    return order == 0 ? standsBefore : order == (this == GREATEST ? 1 : -1);
  }
}
