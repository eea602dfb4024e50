package dev.spar.core.search;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@link IndexedSearch}, made at once for each member in a range of the loop around it. */
public final class BulkSearch {
  private final IndexedSearch search;
  private final ConditionIndex index;

  /** The fixed values of each member. */
  private final Column[] probed;

  /** The key in the index that those values give. */
  private final int[] keys;

  private BulkSearch(IndexedSearch search, ConditionIndex index, Column[] probed, int[] keys) {
    this.search = search;
    this.index = index;
    this.probed = probed;
    this.keys = keys;
  }

  /** Looks up the fixed values of each member; null if the members must search one by one. */
  public static @Nullable BulkSearch of(IndexedSearch search, int from, int to) {
    SearchCondition condition = search.condition;
    if (!condition.alternatives.isEmpty()
        || condition.firstKeyIsInList
        || condition.probes.stream().anyMatch(Probe::hasLoops)) {
      return null;
    }
    ConditionIndex index = search.wholeIndex(to - from);
    if (index == null) {
      return null;
    }
    Context outer = search.loops.outer();
    try {
      for (Dependence dependence :
          List.of(condition.ofFirstCondition(), condition.ofLaterConditions())) {
        for (Expr receiver : dependence.varyingReceivers(outer)) {
          if (new Probe(receiver, true).values(outer, from, to).mayHold(Type.SEQUENCE)) {
            return null; // For some member it might be the table.
          }
        }
      }
      Column[] probed = new Column[condition.probes.size()];
      Arrays.setAll(probed, i -> condition.probes.get(i).values(outer, from, to));
      int[] keys = index.findKeys(condition, probed, to - from);
      return keys == null ? null : new BulkSearch(search, index, probed, keys);
    } catch (SplException failure) {
      IndexedSearch.rethrowIfCancelled(failure);
      return null;
    } finally {
      outer.moveTo(from);
    }
  }

  /** Whether all the rows that were found are matches. */
  public boolean isExact() {
    return search.isExact();
  }

  /** Whether the matches can be told in a loop over only the rows that were found. */
  public boolean needsOnlyRowsFound() {
    Expr first = search.conditions.get(0).expr();
    return isExact()
        || (!IndexedSearch.readsPlaces(first)
            && !Dependence.hasLoops(first)
            && !search.condition.ofFirstCondition().namesLoop());
  }

  /** An aggregate of each member's matches; null if they must be read. */
  public @Nullable Column totals(Aggregate aggregate, KeyTotals kept) {
    boolean fits =
        isExact()
            && search.condition.order == null
            && aggregate.isBounded()
            && aggregate.ofNothing() == null
            && aggregate.inputs().size() == 1
            && search.isOwn(aggregate.inputs().get(0));
    return fits ? kept.of(aggregate, keys, index, search.loops) : null;
  }

  /** The rows of each member start and end in the index at what it puts here. */
  public void ranges(int[] starts, int[] ends) {
    index.findRanges(search.condition, probed, keys, starts, ends);
  }

  /** Whether the index holds no key twice. */
  public boolean findsOneAtMost() {
    return index.hasUniqueKeys();
  }

  /** The one match of each member, or -1; null if there may be more to it. */
  public int @Nullable [] onlyMatches() {
    int[] rows = index.rows;
    if (!findsOneAtMost() || !isExact() || search.condition.order != null || rows.length == 0) {
      return null;
    } else if (rows.length == search.loops.table().size()) {
      return keys; // Ids count up in order of first appearance.
    }
    int[] matches = new int[keys.length];
    for (int i = 0; i < matches.length; i++) {
      matches[i] = rows[keys[i] & ~(keys[i] >> 31)] | keys[i] >> 31;
    }
    return matches;
  }

  /** The rows in some {@link #ranges}, end to end, each member's in the table's order. */
  public int[] rowsOf(int[] starts, int[] ends, int[] offsets) {
    int total = 0;
    for (int i = 0; i < starts.length; i++) {
      total += ends[i] - starts[i];
      offsets[i + 1] = total;
    }
    int[] rows = index.rows;
    int[] all = Ints.runOfEach(offsets, starts.length);
    for (int at = 0; at < total; at++) {
      all[at] = rows[starts[all[at]] + at - offsets[all[at]]];
    }
    for (int i = 0; !index.ascending && i < starts.length; i++) {
      Arrays.sort(all, offsets[i], offsets[i + 1]);
    }
    return all;
  }
}
