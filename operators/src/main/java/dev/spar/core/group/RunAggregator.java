package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.step.Buckets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Summarises runs of neighbours as they pass, holding only the state of the last. */
final class RunAggregator implements Pull<Summary> {
  record Morsel(Evaluated values, @Nullable RunStarts runs) {}

  private final Grouping by;
  private final List<Aggregate> aggregates;
  private final Execution run;
  private final Pull<Morsel> morsels;
  private GroupStates open;
  private @Nullable RunStarts previous;
  private @Nullable Shape source;
  private boolean sawBatch;

  RunAggregator(Grouping by, List<Aggregate> aggregates, Pull<Morsel> morsels, Execution run) {
    this.by = by;
    this.aggregates = aggregates;
    this.run = run;
    this.morsels = morsels;
    this.open = new GroupStates(by.fields().size(), aggregates, run);
  }

  static RunAggregator over(
      Operator input, Grouping by, List<Aggregate> aggregates, Execution run) {
    Traits traits = by.traitsWith(Evaluated.argumentsOf(aggregates));
    return new RunAggregator(
        by,
        aggregates,
        Loops.each(input, run, traits, batch -> morsel(batch, by, aggregates, run)),
        run);
  }

  private static Morsel morsel(
      Batch batch, Grouping by, List<Aggregate> aggregates, Execution run) {
    if (by.kind() == Grouping.Kind.MARKED) {
      RunStarts runs = batch.size() == 0 ? null : RunStarts.in(batch, by, true);
      return new Morsel(Evaluated.of(batch, List.of(), aggregates, run), runs);
    }
    return morsel(Evaluated.of(batch, by.keys(), aggregates, run), by);
  }

  static Morsel morsel(Evaluated values, Grouping by) {
    int size = values.batch().size();
    return new Morsel(values, size == 0 ? null : RunStarts.ofEqual(values.keys(), size, by));
  }

  /** Some more complete groups, at least one. */
  @Override
  public @Nullable Summary next() {
    for (Morsel morsel = morsels.next(); morsel != null; morsel = morsels.next()) {
      sawBatch = true;
      source = previous == null ? morsel.values.batch().members().shape() : source;
      Summary complete = morsel.runs == null ? null : add(morsel.values, morsel.runs);
      if (complete != null) {
        return complete;
      }
    }
    return finishOpen();
  }

  private @Nullable Summary add(Evaluated values, RunStarts runs) {
    int continued = runs.continues(previous, by) ? 1 : 0;
    previous = runs;
    int last = runs.starts().length - 1;
    int lastStart = runs.starts()[last];
    Summary complete = null;
    if (last > 0) {
      int[] groups = new Buckets(null, runs.offsets(0, last)).owners();
      for (int row = 0, shift = open.size() - continued; shift > 0 && row < lastStart; row++) {
        groups[row] += shift;
      }
      open.open(Columns.slice(runs.keys(), continued, last), last - continued);
      int[] sizes = new int[open.size()];
      for (int i = 0; i < last; i++) {
        sizes[sizes.length - last + i] = runs.starts()[i + 1] - runs.starts()[i];
      }
      values.addTo(open, 0, lastStart, groups, sizes);
    }
    if (last >= continued) {
      complete = finishOpen();
      open.open(Columns.slice(runs.keys(), last, last + 1), 1);
    }
    int size = values.batch().size();
    values.addTo(open, lastStart, size, new int[size - lastStart]);
    open.reserve(0);
    return complete;
  }

  private @Nullable Summary finishOpen() {
    if (open.size() == 0) {
      return null;
    }
    Summary complete = open.finish();
    open.close();
    open = new GroupStates(by.fields().size(), aggregates, run);
    return complete;
  }

  /** The structure of the members, if they are records. */
  @Nullable Shape source() {
    return source;
  }

  /** Whether the input was a sequence, but an empty one. */
  boolean wasEmpty() {
    return sawBatch && previous == null;
  }

  @Override
  public void close() {
    open.close();
    morsels.close();
    open = new GroupStates(by.fields().size(), aggregates, run);
  }
}
