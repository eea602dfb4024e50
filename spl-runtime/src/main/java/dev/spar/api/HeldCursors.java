package dev.spar.api;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.stream.Cursor;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the cursors in values, however deep in sequences and records they lie. */
final class HeldCursors {
  private final Set<Cursor> found = new HashSet<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final Deque<Column> pending = new ArrayDeque<>(4);

  private HeldCursors() {}

  static Set<Cursor> in(List<@Nullable Object> values) {
    HeldCursors search = new HeldCursors();
    values.forEach(search::visit);
    while (!search.pending.isEmpty()) {
      search.look(search.pending.pop());
    }
    return search.found;
  }

  private void visit(@Nullable Object value) {
    if (value instanceof Cursor cursor) {
      found.add(cursor);
    } else if (value instanceof Rec record) {
      visit(record.store());
    } else if (value instanceof Seq members && seen.add(members)) {
      note(members.column());
    } else if (value instanceof Store store && seen.add(store)) {
      for (int field = 0; field < store.shape().size(); field++) {
        note(store.column(field));
      }
    }
  }

  private void note(Column column) {
    if (column.mayHold(Type.OTHER)
        || column.mayHold(Type.RECORD)
        || column.mayHold(Type.SEQUENCE)) {
      pending.add(column);
    }
  }

  private void look(Column column) {
    Lists lists = Lists.behind(column);
    if (lists != null) {
      note(lists.items());
    } else if (column.store() != null) {
      visit(column.store());
    } else {
      for (int i = 0; i < column.size(); i++) {
        visit(column.get(i));
      }
    }
  }
}
