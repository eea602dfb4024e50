package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Execution;
import dev.spar.core.job.Job;
import dev.spar.core.sort.Ordering;
import dev.spar.core.step.Buckets;
import dev.spar.core.tuning.Thresholds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the values that are not null, for aggregates that need those of a group in order. */
abstract class SortedValues extends Collected {
  private final Job job;

  SortedValues(Execution run) {
    super(run);
    job = run.job();
  }

  /** The result for a group, whose values are a range of the column and at least one. */
  abstract @Nullable Object result(Column sorted, int from, int count);

  @Override
  final int @Nullable [] wanted(Column arriving, GroupedRows rows) {
    return arriving.mayHold(Type.NULL) ? Columns.present(arriving) : null;
  }

  @Override
  Column finish(Column all, Buckets byGroup) {
    if (byGroup.rowCount() <= Thresholds.SORT_TASK_ROWS || !all.type().isScalar()) {
      return resultsOf(all, byGroup);
    }
    List<Buckets> parts = byGroup.split(Thresholds.SORT_TASK_ROWS / 2);
    Column[] results = new Column[parts.size()];
    job.inParallel(results.length, part -> results[part] = resultsOf(all, parts.get(part)));
    return Columns.concat(List.of(results));
  }

  private Column resultsOf(Column all, Buckets byGroup) {
    int[] offsets = byGroup.offsets();
    Column[] values = {byGroup.arrange(all)};
    Column sorted =
        values[0].gather(Ordering.ASCENDING.sortEach(values, offsets, byGroup.size(), job));
    ColumnBuilder results = new ColumnBuilder(byGroup.size());
    for (int group = 0; group < byGroup.size(); group++) {
      int count = offsets[group + 1] - offsets[group];
      results.add(count == 0 ? null : result(sorted, offsets[group], count));
    }
    return results.build();
  }
}
