package dev.spar.core.aggregate;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;

/** {@code avg(x)}. */
public record Avg(MemberExpr value) implements UnaryAggregate {
  @Override
  public Accumulator accumulator(Execution run) {
    return new Means(new Sums());
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public @Nullable Object of(Batch batch, Execution run) {
    return of(value.values(batch));
  }

  /** The mean of the numbers among the values; null if there are none. */
  public static @Nullable Object of(Column values) {
    int count = values.size();
    if (!areAllNumbers(values)) {
      for (int i = 0; i < values.size(); i++) {
        count -= isNumber(values, i) ? 0 : 1;
      }
    }
    return Arithmetic.divide(Sum.of(values), count);
  }

  /**
   * Its state after one batch, of which a {@link Sum} has added up the same values. Only for
   * merging.
   */
  public static Accumulator partial(Accumulator sums, Column values, GroupedRows rows) {
    Means means = new Means((Sums) sums);
    means.count(values, rows);
    return means;
  }

  static void countNumbers(long[] tally, Column values, GroupedRows rows) {
    if (values.type().isNumber() && Counts.addPresent(tally, values, rows)) {
      return;
    }
    boolean all = areAllNumbers(values);
    int[] groups = rows.groups();
    for (int i = 0, count = rows.size(); i < count; i++) {
      tally[groups[i]] += all || isNumber(values, i) ? 1 : 0;
    }
  }

  private static boolean areAllNumbers(Column values) {
    return values.type().isNumber() && !values.mayHold(Type.NULL);
  }

  private static boolean isNumber(Column values, int index) {
    return values instanceof WordColumn words
        ? words.typeAt(index).isNumber()
        : values instanceof DecimalColumn
            ? !values.isNull(index)
            : values.get(index) instanceof Number;
  }

  @Override
  public String toString() {
    return "avg(" + value + ")";
  }

  private static final class Means implements Accumulator.Mergeable {
    private final Sums sums;
    private final Counts counts = new Counts();

    Means(Sums sums) {
      this.sums = sums;
    }

    @Override
    public void add(Column[] inputs, GroupedRows rows) {
      sums.add(inputs, rows);
      count(inputs[0], rows);
    }

    void count(Column values, GroupedRows rows) {
      if (areAllNumbers(values)) {
        counts.add(new Column[0], rows);
      } else {
        countNumbers(counts.forGroups(rows.groupCount()), values, rows);
      }
    }

    @Override
    public void merge(Accumulator later, int[] groups, int groupCount) {
      sums.merge(((Means) later).sums, groups, groupCount);
      counts.merge(((Means) later).counts, groups, groupCount);
    }

    @Override
    public Column finish() {
      Column totals = sums.finish();
      long[] tally = counts.finish().words();
      ColumnBuilder means = new ColumnBuilder(totals.size());
      for (int group = 0; group < totals.size(); group++) {
        means.add(Arithmetic.divide(totals.get(group), tally[group]));
      }
      return means.build();
    }

    @Override
    public long bytes() {
      return sums.bytes() + counts.bytes();
    }
  }
}
