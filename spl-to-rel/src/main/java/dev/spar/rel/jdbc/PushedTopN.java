package dev.spar.rel.jdbc;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.group.Groups;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.Total;
import dev.spar.core.group.Totals;
import dev.spar.core.sort.SortKey;
import dev.spar.core.sort.Top;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The few rows among which a step will choose: the first so many in some order. The step still runs
 * on them, and so settles the form of its result.
 */
record PushedTopN(List<PushedQuery.Key> order, int count) {
  /** Null if the step needs all rows, or orders them in a way that SQL does not. */
  static @Nullable PushedTopN of(Step step, PushedRows rows, boolean variablesAreFixed) {
    List<SortKey> keys;
    long count;
    if (step instanceof Take take && take.count() > 0) {
      return new PushedTopN(List.of(), take.count());
    } else if (step instanceof TopN first && first.keys().locale() == null) {
      keys = first.keys().keys();
      count = first.count();
    } else if (step instanceof Top top
        && top.gives() != Top.Gives.POSITIONS
        && (top.ties() == Top.Ties.CUT || top.ties() == Top.Ties.FIRST)) {
      keys = top.keys().keys();
      count = Math.abs((long) top.count());
    } else if (onlyAggregate(step) instanceof dev.spar.core.aggregate.TopAggregate top
        && top.ties() == dev.spar.core.aggregate.TopAggregate.Ties.CUT
        && top.keys().size() == 1) {
      boolean descends = top.count() < 0;
      keys = List.of(SortKey.of(top.keys().get(0), descends, descends || !top.keepsNulls()));
      count = Math.abs((long) top.count());
    } else {
      return null;
    }
    List<PushedQuery.Key> order = new ArrayList<>();
    for (SortKey key : keys) {
      Term term = rows.valueOf(key.value(), variablesAreFixed);
      if (term == null
          || term.value() != null
          || !(term.type().isNumber() || term.type().isTemporal())) {
        return null;
      }
      order.add(new PushedQuery.Key(term, key.direction().descends(), key.direction().nullsLast()));
    }
    return count > 0 && count < Integer.MAX_VALUE ? new PushedTopN(order, (int) count) : null;
  }

  private static @Nullable Aggregate onlyAggregate(Step step) {
    List<NamedAggregate> values = List.of();
    if (step instanceof Total total) {
      return total.aggregate();
    } else if (step instanceof Totals totals) {
      values = totals.values();
    } else if (step instanceof Groups groups && groups.by().fields().isEmpty()) {
      values = groups.values();
    }
    return values.size() == 1 && values.get(0).aggregate().isBare()
        ? values.get(0).parts().get(0)
        : null;
  }
}
