package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import dev.spar.core.key.KeyBuffer;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Buckets;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Members in groups.
 *
 * @param keys the keys of each group; perhaps none if they were not asked for
 */
public record Subsets(Seq members, Buckets buckets, Column[] keys) {
  /** The groups of a sequence, in their final order. */
  public static Subsets of(Seq members, Grouping by, boolean wantsKeys, Execution run) {
    if (by.isOrdered()) {
      return ofRuns(members, by, wantsKeys, run).withoutNull(by);
    }
    Grouping parts = by.byParts();
    if (parts.fields().size() > by.fields().size()) {
      Subsets found = of(members, parts, wantsKeys, run);
      return wantsKeys ? new Subsets(members, found.buckets, by.whole(found.keys)) : found;
    }
    List<MemberExpr> keys = by.keys();
    Column field =
        by.kind() == Grouping.Kind.SORTED && keys.size() == 1
            ? fieldOf(members, keys.get(0), run)
            : null;
    Buckets dense = field == null ? null : DenseIntegers.buckets(field, run.job());
    if (field != null && dense != null) {
      return new Subsets(
          members,
          dense,
          wantsKeys ? new Column[] {field.gather(dense.firstRows())} : new Column[0]);
    }
    KeyKinds kinds = new KeyKinds();
    GroupStates found = new GroupStates(keys.size(), List.of(), run);
    GroupIds table = found.newIds(by);
    int[] groups = new int[members.size()];
    KeyBuffer waiting = new KeyBuffer();
    IntConsumer assignUpTo =
        end -> {
          int count = waiting.rows();
          if (count > 0) {
            System.arraycopy(
                found.assign(table, waiting.take(), count), 0, groups, end - count, count);
          }
        };
    Passes.inOrder(
        members,
        by.traitsWith(List.of()),
        run,
        batch -> by.matchable(Loops.values(batch, keys)),
        (batch, values) -> {
          by.note(values, kinds);
          if (table.outgrowsCache() && KeyBuffer.takes(values)) {
            waiting.add(values);
            if (waiting.isLongFor(found.size(), run.job())) {
              assignUpTo.accept(batch.to());
            }
          } else {
            assignUpTo.accept(batch.from());
            int[] ids = found.assign(table, values, batch.size());
            System.arraycopy(ids, 0, groups, batch.from(), ids.length);
          }
        });
    assignUpTo.accept(groups.length);
    return arranged(members, groups, found.finish(), kinds, by, wantsKeys, run.job());
  }

  /** The integer field that a key merely reads from many records of one store; else null. */
  private static @Nullable Column fieldOf(Seq members, MemberExpr key, Execution run) {
    Store store = members.size() > run.batchRows() ? members.column().store() : null;
    int field = store == null ? -1 : key.fieldIn(store.shape());
    return store != null && field >= 0 && store.column(field).type().isInteger()
        ? Columns.field(members.column(), field)
        : null;
  }

  /** Likewise, given the keys of each member. */
  static Subsets of(Seq members, Column[] keys, Grouping by, Execution run) {
    GroupStates found = new GroupStates(keys.length, List.of(), run);
    int[] groups = found.assign(new GroupIds(by), keys, members.size());
    KeyKinds kinds = new KeyKinds();
    by.note(keys, kinds);
    return arranged(members, groups, found.finish(), kinds, by, true, run.job());
  }

  private static Subsets arranged(
      Seq members,
      int[] groups,
      Summary found,
      KeyKinds kinds,
      Grouping by,
      boolean wantsKeys,
      Job job) {
    int[] order = by.arrangement(kinds.sortable(found.keys()), found.size(), job);
    if (order == null) {
      return new Subsets(
          members, Buckets.of(groups, groups.length, found.size(), job), found.keys());
    }
    int[] places = new int[found.size()];
    Arrays.fill(places, -1);
    for (int place = 0; place < order.length; place++) {
      if (order[place] >= 0) {
        places[order[place]] = place;
      }
    }
    for (int row = 0; row < groups.length; row++) {
      groups[row] = places[groups[row]];
    }
    Buckets buckets = Buckets.of(groups, groups.length, order.length, job);
    return new Subsets(
        members, buckets, wantsKeys ? Columns.gather(found.keys(), order) : new Column[0]);
  }

  private static Subsets ofRuns(Seq members, Grouping by, boolean wantsKeys, Execution run) {
    int keyCount = wantsKeys || by.dropsNull() ? by.fields().size() : 0;
    GroupStates found = new GroupStates(keyCount, List.of(), run);
    Ints offsets = new Ints();
    @Nullable RunStarts[] previous = {null};
    Passes.inOrder(
        members,
        by.traitsWith(List.of()),
        run,
        batch -> RunStarts.in(batch, by, wantsKeys),
        (batch, runs) -> {
          int[] starts = runs.starts();
          int continued = runs.continues(previous[0], by) ? 1 : 0;
          previous[0] = runs;
          for (int i = continued; i < starts.length; i++) {
            offsets.add(batch.from() + starts[i]);
          }
          if (keyCount > 0) {
            found.open(
                Columns.slice(runs.keys(), continued, starts.length), starts.length - continued);
          }
        });
    offsets.add(members.size());
    return new Subsets(members, new Buckets(null, offsets.toArray()), found.finish().keys());
  }

  /** For runs: all but those whose key is null, if the grouping drops such. */
  Subsets withoutNull(Grouping by) {
    if (!by.dropsNull() || !keys[0].mayHold(Type.NULL)) {
      return this;
    }
    int[] kept = Columns.present(keys[0]);
    return new Subsets(members, buckets.pick(kept), Columns.gather(keys, kept));
  }

  /** The groups of a stream: as they pass if it {@code streams}, else all at once. */
  static Pull<Subsets> of(
      Operator input, Grouping by, boolean streams, boolean wantsKeys, Execution run) {
    if (streams && by.isOrdered()) {
      return new RunReader(input, by, wantsKeys, run);
    }
    return new Pull<>() {
      private boolean begun;

      @Override
      public @Nullable Subsets next() {
        Seq members = begun ? null : Passes.whole(input, run);
        begun = true;
        return members == null ? null : of(members, by, wantsKeys, run);
      }

      @Override
      public void close() {
        begun = true;
        input.close();
      }
    };
  }

  public int size() {
    return buckets.size();
  }

  /** The sequence of the groups, which share one column of members. */
  public Seq groups() {
    return new Seq(buckets.lists(members.column()));
  }
}
