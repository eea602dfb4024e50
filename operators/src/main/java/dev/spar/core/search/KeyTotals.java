package dev.spar.core.search;

import dev.spar.core.aggregate.Accumulator;
import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.job.Job;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate for every key of an index, made by reading the table in order as a grouping would.
 * That beats reading each key's rows where they lie once a loop asks for a fair share of them. It
 * serves the batches of one run of that loop.
 */
public final class KeyTotals {
  /** Reading a row out of turn costs about as much as this many in turn. */
  private static final int SCATTERED_COST = 4;

  private @Nullable Pass pass;
  private long sought;

  /** The values for some of the index's keys, -1 for none; null if the rows must be read. */
  @Nullable Column of(Aggregate aggregate, int[] keys, ConditionIndex index, SearchLoops loops) {
    long found = 0;
    for (int key : keys) {
      found += ~key >>> 31;
    }
    long expected = found * loops.outer().members().size() / keys.length;
    Pass current = pass(aggregate, found, expected, index, loops);
    Column byKey = current == null ? null : current.byKey();
    // Members with one key must not be given one sequence.
    return byKey != null && DataVersion.isScalar(byKey) ? byKey.gather(keys) : null;
  }

  private synchronized @Nullable Pass pass(
      Aggregate aggregate, long found, long expected, ConditionIndex index, SearchLoops loops) {
    if (pass == null || pass.index != index || !pass.version.isCurrent()) {
      sought += found;
      // Once the table has changed under the loop, only keys that were really sought count.
      if (SCATTERED_COST * Math.max(sought, pass == null ? expected : 0) <= index.keyCount()) {
        return null;
      }
      sought = 0;
      pass = new Pass(aggregate, index, loops);
    }
    return pass.version.isComplete() ? pass : null;
  }

  /** All the threads that need its result share its parts out, so that none merely waits. */
  private static final class Pass {
    private final ConditionIndex index;
    private final DataVersion version;
    private final Aggregate aggregate;
    private final MemberExpr value;
    private final Seq table;
    private final Job job;
    private final List<Part> parts = new ArrayList<>();
    private final AtomicInteger claimed = new AtomicInteger();
    private volatile boolean failed;
    private @Nullable Column byKey;

    Pass(Aggregate aggregate, ConditionIndex index, SearchLoops loops) {
      this.aggregate = aggregate;
      this.index = index;
      value = loops.own(aggregate.inputs().get(0).expr());
      table = loops.table();
      job = loops.outer().job();
      version = SearchLoops.versionOf(List.of(value.expr()), table);
      index.byKeyRange().forEach(batches -> parts.add(new Part(batches)));
    }

    /** Null if a value fails, for that may be in a row that is never sought. */
    @Nullable Column byKey() {
      try {
        if (claimed.get() < parts.size()) {
          job.inParallel(parts.size(), turn -> takeNextPart());
        }
        return joined();
      } catch (SplException | OutOfMemoryError failure) {
        IndexedSearch.rethrowIfCancelled(failure);
        failed = true;
        return null;
      }
    }

    private void takeNextPart() {
      int next = claimed.getAndIncrement();
      if (next < parts.size()) {
        parts.get(next).totals();
      }
    }

    private synchronized @Nullable Column joined() {
      if (byKey == null && !failed) {
        byKey = Columns.concat(parts.stream().map(Part::totals).toList());
      }
      return byKey;
    }

    /** A field of words goes through one array, which stays in the cache. */
    private Column values(Batch rows, long[] room) {
      Store store = rows.members().column().store();
      int field = store == null ? -1 : value.fieldIn(store.shape());
      if (store == null
          || field < 0
          || rows.size() > room.length
          || rows.members().column().mayHold(Type.NULL)
          || !(store.column(field) instanceof WordColumn all && all.tags() == null)) {
        return value.values(rows);
      }
      int[] codes = ((CodedColumn) rows.members().column()).codes();
      long[] words = all.words();
      for (int i = 0; i < rows.size(); i++) {
        room[i] = words[codes[i]];
      }
      return new WordColumn(all.type(), room, rows.size(), null);
    }

    private final class Part {
      private final List<ConditionIndex.KeyedRows> batches;
      private @Nullable Column totals;

      Part(List<ConditionIndex.KeyedRows> batches) {
        this.batches = batches;
      }

      synchronized Column totals() {
        if (totals == null) {
          Accumulator state = aggregate.accumulator(new Execution(job));
          int keys = batches.get(0).keys().length;
          long[] room = new long[Thresholds.BATCH_ROWS];
          for (ConditionIndex.KeyedRows some : batches) {
            job.checkCancelled();
            Batch rows = Batch.whole(new Seq(table.column().gatherShared(some.rows())));
            state.add(new Column[] {values(rows, room)}, new GroupedRows(rows, some.keys(), keys));
          }
          totals = state.finish();
        }
        return totals;
      }
    }
  }
}
