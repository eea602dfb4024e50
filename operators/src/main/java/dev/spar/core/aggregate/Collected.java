package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.step.Buckets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Holds values with their groups, for aggregates that need all of a group at once. */
abstract class Collected implements Accumulator {
  private final Execution run;
  private final HeldColumn values;
  private final Ints groups = new Ints();
  private int groupCount;

  Collected(Execution run) {
    this.run = run;
    this.values = new HeldColumn(run);
  }

  /** The rows that are worth holding; null for all. */
  int @Nullable [] wanted(Column arriving, GroupedRows rows) {
    return null;
  }

  /**
   * @param all the values held, in order of arrival
   * @param byGroup their rows, for each group
   */
  abstract Column finish(Column all, Buckets byGroup);

  @Override
  public final void add(Column[] inputs, GroupedRows rows) {
    int[] kept = wanted(inputs[0], rows);
    values.add(kept == null ? inputs[0] : inputs[0].gather(kept));
    if (kept == null) {
      groups.addAll(rows.groups(), rows.size());
    }
    for (int i = 0; kept != null && i < kept.length; i++) {
      groups.add(rows.groups()[kept[i]]);
    }
    groupCount = rows.groupCount();
  }

  @Override
  public final Column finish() {
    return finish(
        values.column(), Buckets.of(groups.toArray(), groups.size(), groupCount, run.job()));
  }

  @Override
  public long bytes() {
    return values.bytes() + 6L * groups.size();
  }

  /** The group and the value of each row, as a key of two columns. */
  static Column[] pairs(Column values, GroupedRows rows) {
    return new Column[] {WordColumn.ofInts(Arrays.copyOf(rows.groups(), rows.size()), 0), values};
  }
}
