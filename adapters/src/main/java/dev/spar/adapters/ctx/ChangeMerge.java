package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.parquet.Output;
import dev.spar.adapters.parquet.TableWriter;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.sort.Ordering;
import dev.spar.core.source.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Merges changes, which come in key order, into a table. Row groups that they miss stay as they
 * are.
 */
final class ChangeMerge {
  /** What becomes of a change. */
  enum Mode {
    /** It goes after all the rows. */
    APPEND,
    /** It goes after the rows whose key is not greater. */
    MERGE,
    UPSERT,
    REPLACE,
    INSERT,
    DELETE;

    boolean adds() {
      return this != REPLACE && this != DELETE;
    }
  }

  private final Table table;
  private final Mode mode;
  private final int keys;
  private final Supplier<@Nullable ColumnarRows> changes;
  private final Output out;
  private final TableWriter writer;
  private final List<Long> ids = new ArrayList<>();
  private @Nullable ColumnarRows pending;
  private int next;

  /**
   * @param keys how many leading fields are compared
   */
  ChangeMerge(
      Table table, Mode mode, int keys, Supplier<@Nullable ColumnarRows> changes, Output out) {
    this.table = table;
    this.mode = mode;
    this.keys = keys;
    this.changes = changes;
    this.out = out;
    writer = Part.writer(out, table.rows().type());
  }

  /** Hands out rows that are in memory. */
  static Supplier<@Nullable ColumnarRows> once(ColumnarRows rows) {
    Deque<ColumnarRows> left = new ArrayDeque<>(List.of(rows));
    return left::poll;
  }

  /**
   * @param small row groups of fewer rows are joined to a neighbour that changes or is as small
   */
  Table run(int small) {
    List<RowGroup> groups = table.rows().groups();
    boolean rewritten = false;
    for (int i = 0; i < groups.size(); i++) {
      RowGroup group = groups.get(i);
      boolean followed =
          i + 1 < groups.size()
              ? groups.get(i + 1).getNum_rows() < small
              : mode.adds() && peek() != null;
      boolean joins = group.getNum_rows() < small && (rewritten || followed);
      rewritten = (joins || mayChange(group)) && merge(group, joins);
      if (!rewritten) {
        nameNewGroups();
        writer.keep(group, table.rows().type());
        ids.add(table.ids().get(i));
      }
    }
    for (ColumnarRows rest = peek(); rest != null && mode.adds(); rest = peek()) {
      writer.add(rest.slice(next, rest.size()));
      next = rest.size();
    }
    nameNewGroups();
    return table.withRows(Part.finish(writer), ids);
  }

  /** Random, so that no id is ever given to other rows. */
  private void nameNewGroups() {
    for (int groups = writer.endGroup(); ids.size() < groups; ) {
      ids.add(ThreadLocalRandom.current().nextLong());
    }
  }

  /** The rows in which the change at {@link #next} lies; null when there are no more. */
  private @Nullable ColumnarRows peek() {
    while (pending == null || next == pending.size()) {
      pending = changes.get();
      next = 0;
      if (pending == null) {
        return null;
      }
    }
    return pending;
  }

  private boolean mayChange(RowGroup group) {
    ColumnarRows first = peek();
    return first != null
        && keys > 0
        && table
            .rows()
            .data()
            .mayMeet(group, new KeyRange(table.keyNames().get(0), first.column(0).get(next), null));
  }

  /** Returns whether the group's rows were written again. */
  private boolean merge(RowGroup group, boolean always) {
    ColumnarRows old = new Part(table.rows().type(), List.of(group)).load(out.written());
    int row = 0;
    int written = 0;
    boolean changed = always;
    for (ColumnarRows fresh = peek();
        keys > 0 && row < old.size() && fresh != null;
        fresh = peek()) {
      int firstChange = next;
      Ints picks = new Ints();
      int end = pick(old, row, fresh, picks);
      if (picks.size() != end - row || hasChange(picks)) {
        writer.add(old.slice(written, row));
        writer.add(picked(old, row, end, fresh, firstChange, picks.toArray()));
        written = end;
        changed = true;
      }
      row = end;
    }
    if (changed) {
      writer.add(old.slice(written, old.size()));
    }
    return changed;
  }

  /**
   * Merges until the rows or the changes end, and returns the first row that is left. A pick is the
   * number of a row, or the complement of a change's.
   */
  private int pick(ColumnarRows old, int firstRow, ColumnarRows fresh, Ints picks) {
    Column[] oldKeys = LeadingKeys.of(old, keys);
    Column[] freshKeys = LeadingKeys.of(fresh, keys);
    int row = firstRow;
    while (row < old.size() && next < fresh.size()) {
      int order = Ordering.ASCENDING.compare(oldKeys, row, freshKeys, next);
      if (order < 0 || (order == 0 && (mode == Mode.APPEND || mode == Mode.MERGE))) {
        picks.add(row++);
      } else if (mode == Mode.APPEND) {
        throw LeadingKeys.outOfOrder(freshKeys, next, oldKeys, old.size() - 1)
            .hint("Use append@m to merge rows into their places.");
      } else if (order == 0 && mode == Mode.DELETE) {
        row++;
      } else if (order == 0 && mode != Mode.INSERT) {
        picks.add(~next++);
        row++;
      } else if (order > 0 && mode.adds()) {
        picks.add(~next++);
      } else {
        next++;
      }
    }
    return row;
  }

  private static boolean hasChange(Ints picks) {
    return IntStream.range(0, picks.size()).anyMatch(i -> picks.get(i) < 0);
  }

  private ColumnarRows picked(
      ColumnarRows old, int from, int to, ColumnarRows fresh, int firstChange, int[] picks) {
    if (mode == Mode.DELETE) {
      return old.gather(picks);
    }
    Arrays.setAll(
        picks, i -> picks[i] >= 0 ? picks[i] - from : to - from + ~picks[i] - firstChange);
    return ColumnarRows.concat(List.of(old.slice(from, to), fresh.slice(firstChange, next)))
        .gather(picks);
  }
}
