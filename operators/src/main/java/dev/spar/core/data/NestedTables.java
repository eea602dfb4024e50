package dev.spar.core.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the temporary stores that a {@link Materializer} must leave where they are. A nested table
 * keeps its store, so a copy of any record that it can reach would be a second record.
 */
final class NestedTables {
  private record Visit(Column column, boolean insideTable) {}

  private final Object run;
  private final Set<Store> staying = new HashSet<>();
  private final Set<Object> seen = new HashSet<>();
  private final Set<Object> seenInsideTables = new HashSet<>();
  private final Deque<Visit> pending = new ArrayDeque<>();

  private NestedTables(Object run) {
    this.run = run;
  }

  static Set<Store> storesUnder(List<Column> parts, Object run) {
    NestedTables search = new NestedTables(run);
    parts.forEach(part -> search.offer(part, false));
    while (!search.pending.isEmpty()) {
      search.visit(search.pending.remove());
    }
    return search.staying;
  }

  private void offer(Column column, boolean insideTable) {
    if (column.mayHold(Type.RECORD) || column.mayHold(Type.SEQUENCE)) {
      pending.add(new Visit(column, insideTable));
    }
  }

  private void visit(Visit visit) {
    Column column = visit.column;
    Store store = column.store();
    Lists lists = Lists.behind(column);
    if (store != null) {
      enter(store, visit.insideTable);
    } else if (lists != null) {
      if (Materializer.holdsTemporaries(lists.items(), run) && isNew(lists, visit.insideTable)) {
        offer(lists.items(), visit.insideTable || lists.holdsTables());
      }
    } else {
      for (int i = 0; i < column.size; i++) {
        Object value = column.get(i);
        if (value instanceof Rec record) {
          enter(record.store(), visit.insideTable);
        } else if (value instanceof Seq inner
            && Materializer.holdsTemporaries(inner.column(), run)
            && isNew(inner, visit.insideTable)) {
          offer(inner.column(), visit.insideTable || inner.isTable());
        }
      }
    }
  }

  private void enter(Store store, boolean insideTable) {
    if (store.owner() == run && isNew(store, insideTable)) {
      if (insideTable) {
        staying.add(store);
      }
      for (int field = 0; field < store.shape().size(); field++) {
        offer(store.column(field), insideTable);
      }
    }
  }

  private boolean isNew(Object holder, boolean insideTable) {
    return (insideTable ? seenInsideTables : seen).add(holder);
  }
}
