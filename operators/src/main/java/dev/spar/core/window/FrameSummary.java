package dev.spar.core.window;

import dev.spar.core.aggregate.Accumulator;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.aggregate.Percentile;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Any aggregate over frames. It is computed anew for each frame that differs from the last, except
 * that a percentile keeps its values sorted as the frame moves.
 */
final class FrameSummary {
  private final WindowCall.FinishedAggregate summary;
  private final SortedRows rows;
  private final int input;
  private final Execution run;
  private final List<Object> sorted = new ArrayList<>();

  /** The last frame, and its result. */
  private int start = -1;

  private int end = -1;
  private @Nullable Object result;

  FrameSummary(WindowCall.FinishedAggregate summary, SortedRows rows, int input, Execution run) {
    this.summary = summary;
    this.rows = rows;
    this.input = input;
    this.run = run;
  }

  @Nullable Object over(int from, int to) {
    if (from != start || to != end) {
      run.job().checkCancelled();
      result =
          summary
              .finish()
              .apply(
                  summary.aggregate() instanceof Percentile percentile
                      ? slide(percentile, from, to)
                      : compute(summary.aggregate(), from, to));
      start = from;
      end = to;
    }
    return result;
  }

  private @Nullable Object compute(Aggregate aggregate, int from, int to) {
    if (from == to) {
      return null;
    }
    Accumulator state = aggregate.accumulator(run);
    for (int at = from; at < to; at += run.batchRows()) {
      int[] positions = Ints.range(at, (int) Math.min(to, (long) at + run.batchRows()));
      Column[] inputs = new Column[aggregate.inputs().size()];
      Arrays.setAll(inputs, column -> rows.gather(input + column, positions));
      state.add(inputs, GroupedRows.together(Batch.whole(new Seq(inputs[0]))));
    }
    return state.finish().get(0);
  }

  private @Nullable Object slide(Percentile percentile, int from, int to) {
    if (from < start || to < end || from >= end) {
      sorted.clear();
      forValues(from, to, sorted::add);
      sorted.sort(Values::compare);
    } else {
      forValues(start, from, value -> sorted.remove(placeOf(value)));
      forValues(end, to, value -> sorted.add(placeOf(value), value));
    }
    return sorted.isEmpty() ? null : percentile.among(sorted::get, sorted.size());
  }

  private int placeOf(Object value) {
    int found = Collections.binarySearch(sorted, value, Values::compare);
    return found < 0 ? -found - 1 : found;
  }

  private void forValues(int from, int to, Consumer<Object> action) {
    for (int position = from; position < to; position++) {
      Object value = rows.get(input, position);
      if (value != null) {
        action.accept(value);
      }
    }
  }
}
