package dev.spar.core.group;

import dev.spar.core.aggregate.Accumulator;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.key.KeyBuffer;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Summarises by equal keys. A morsel with few groups is condensed on the thread that computed it,
 * and one with many is passed on as it is. That depends on the morsel alone, and morsels are
 * absorbed in order, so even a sum of floats is the same on any number of threads.
 */
final class HashAggregator implements AutoCloseable {

  /**
   * @param keys of each local group
   * @param partials for each aggregate that merges, its state over the local groups
   */
  record Condensed(Column[] keys, GroupedRows rows, @Nullable Accumulator[] partials) {}

  record Morsel(Evaluated values, @Nullable Condensed condensed) {}

  private final Grouping by;
  private final List<MemberExpr> keys;
  private final List<Aggregate> aggregates;
  private final Execution run;
  private final boolean sharesCounts;
  private final KeyKinds kinds = new KeyKinds();
  private GroupIds table;
  private GroupStates states;
  private @Nullable Backlog backlog;
  private @Nullable Shape source;
  private boolean sawBatch;

  HashAggregator(Grouping by, List<Aggregate> aggregates, Execution run) {
    this.by = by;
    this.keys = by.keys();
    this.aggregates = aggregates;
    this.run = run;
    int counting = 0;
    for (Aggregate aggregate : aggregates) {
      counting += aggregate instanceof Count || aggregate instanceof Avg ? 1 : 0;
    }
    sharesCounts = counting > 1;
    states = new GroupStates(keys.size(), aggregates, run);
    table = states.newIds(by);
  }

  /** Forgets all groups, and gives back their memory and files. */
  @Override
  public void close() {
    states.close();
    backlog = null;
    states = new GroupStates(keys.size(), aggregates, run);
    table = states.newIds(by);
  }

  /** Takes a whole stream; false if it stood for null. */
  boolean addAll(Operator input) {
    try (Pull<Morsel> morsels = morsels(input)) {
      for (Morsel morsel = morsels.next(); morsel != null; morsel = morsels.next()) {
        take(morsel);
        reserve(0);
      }
    }
    return sawBatch;
  }

  /** Like {@link #absorb}, but if there are many groups the morsel may wait in a backlog. */
  void take(Morsel morsel) {
    boolean waits =
        morsel.condensed == null
            && states.size() >= Thresholds.MANY_GROUPS
            && (!aggregates.isEmpty() || table.outgrowsCache())
            && mayWait(morsel.values.inputs());
    if (!waits) {
      absorb(morsel);
    } else if (morsel.values.batch().size() > 0) {
      noteKinds(morsel.values);
      backlog =
          backlog != null ? backlog : new Backlog(table, states, aggregates.size(), run.job());
      backlog.add(morsel.values);
    }
  }

  /** Whether any thread could give the accumulators these inputs, at any time. */
  private boolean mayWait(Column[][] inputs) {
    for (int i = 0; i < inputs.length; i++) {
      Aggregate aggregate = aggregates.get(i);
      if (!aggregate.merges()
          && !(aggregate instanceof CountDistinct && KeyBuffer.takes(inputs[i]))) {
        return false;
      }
    }
    return true;
  }

  private void catchUp() {
    if (backlog != null) {
      backlog.drain();
    }
  }

  private void noteKinds(Evaluated values) {
    by.note(values.keys(), kinds);
  }

  /** See {@link GroupStates#reserve}. */
  boolean reserve(long otherBytes) {
    return states.reserve(table.bytes() + otherBytes);
  }

  /** Which keys are ordered as text, going by all the rows that it has been shown. */
  KeyKinds kinds() {
    return kinds;
  }

  boolean sawBatch() {
    return sawBatch;
  }

  Pull<Morsel> morsels(Operator input) {
    Traits traits = by.traitsWith(Evaluated.argumentsOf(aggregates));
    return Loops.each(
        input,
        run,
        traits,
        batch -> {
          Evaluated values = evaluate(batch);
          return new Morsel(values, batch.size() == 0 ? null : condense(values));
        });
  }

  /** Takes a batch on this thread. */
  void add(Batch batch) {
    absorb(new Morsel(evaluate(batch), null));
  }

  private Evaluated evaluate(Batch batch) {
    Evaluated values = Evaluated.of(batch, keys, aggregates, run);
    return new Evaluated(batch, by.matchable(values.keys()), values.inputs());
  }

  private @Nullable Condensed condense(Evaluated values) {
    Batch batch = values.batch();
    if (keys.isEmpty()) {
      GroupedRows all = GroupedRows.together(batch);
      return new Condensed(values.keys(), all, partials(values.inputs(), all));
    }
    KeyTable sample = by.newTable();
    sample.add(values.keys(), Math.min(Thresholds.GROUP_SAMPLE_ROWS, batch.size()));
    if (sample.size() > Thresholds.GROUP_SAMPLE_KEYS) {
      return null;
    }
    GroupIds local = new GroupIds(by);
    int[] ids = local.add(values.keys(), batch.size(), ParallelOwner.ALONE);
    GroupedRows rows = new GroupedRows(batch, ids, local.size());
    rows = sharesCounts ? rows.counted() : rows;
    Column[] distinct = Columns.gather(values.keys(), local.firstRows(ids, 0));
    return new Condensed(distinct, rows, partials(values.inputs(), rows));
  }

  private @Nullable Accumulator[] partials(Column[][] inputs, GroupedRows rows) {
    @Nullable Accumulator[] partials = new Accumulator[aggregates.size()];
    IdentityHashMap<Column, Accumulator> sums = new IdentityHashMap<>(partials.length);
    for (int i = 0; i < partials.length; i++) {
      Aggregate aggregate = aggregates.get(i);
      Accumulator summed = aggregate instanceof Avg ? sums.get(inputs[i][0]) : null;
      if (summed != null) {
        partials[i] = Avg.partial(summed, inputs[i][0], rows);
      } else if (aggregate.merges()) {
        Accumulator partial = aggregate.accumulator(run);
        partial.add(inputs[i], rows);
        partials[i] = partial;
        if (aggregate instanceof Sum) {
          sums.put(inputs[i][0], partial);
        }
      }
    }
    return partials;
  }

  void absorb(Morsel morsel) {
    Evaluated values = morsel.values;
    Batch batch = values.batch();
    sawBatch = true;
    catchUp();
    noteKinds(values);
    if (states.size() == 0) {
      source = batch.members().shape();
    }
    if (morsel.condensed != null) {
      merge(morsel.condensed, values.inputs());
    } else if (batch.size() > 0) {
      values.addTo(states, 0, batch.size(), states.assign(table, values.keys(), batch.size()));
    }
  }

  /** Takes the rows of groups that it already has, and gives back the others. */
  Evaluated absorbKnown(Evaluated values) {
    catchUp();
    noteKinds(values);
    if (states.size() == 0) {
      return values;
    }
    int[] ids = table.find(values.keys(), values.batch().size());
    Ints known = new Ints();
    Ints groups = new Ints();
    Ints others = new Ints();
    for (int row = 0; row < ids.length; row++) {
      if (ids[row] < 0) {
        others.add(row);
      } else {
        known.add(row);
        groups.add(ids[row]);
      }
    }
    if (known.size() > 0) {
      values.gather(known.toArray()).addTo(states, 0, known.size(), groups.toArray());
    }
    return values.gather(others.toArray());
  }

  private void merge(Condensed local, Column[][] inputs) {
    int[] groups = states.assign(table, local.keys, local.rows.groupCount());
    GroupedRows rows = null;
    for (int i = 0; i < inputs.length; i++) {
      Accumulator partial = local.partials[i];
      if (partial != null) {
        ((Accumulator.Mergeable) states.accumulator(i)).merge(partial, groups, states.size());
      } else {
        rows = rows != null ? rows : local.rows.renumbered(groups, states.size());
        states.accumulator(i).add(inputs[i], rows);
      }
    }
  }

  /** The structure of the members, if they are records. */
  @Nullable Shape source() {
    return source;
  }

  int size() {
    return states.size();
  }

  /** The groups in order of first appearance. Nothing may be added afterwards. */
  Summary finish() {
    catchUp();
    backlog = null;
    table = new GroupIds(by); // Its memory is free for the work of finishing.
    return states.finish();
  }
}
