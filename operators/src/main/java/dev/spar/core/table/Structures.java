package dev.spar.core.table;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Changes the structure that a table's records carry. */
public final class Structures {
  private Structures() {}

  /** Gives the same fields other names or another key. */
  public static void relabel(Seq table, Shape shape) {
    reshape(table, shape, Ints.range(0, shape.size()));
  }

  /**
   * Reshapes every store that the table has records in.
   *
   * @param sources for each new field, the old field that it continues, or -1 for nulls
   */
  public static void reshape(Seq table, Shape shape, int[] sources) {
    synchronized (table) {
      Set<Store> stores = storesOf(table);
      if (stores.stream().anyMatch(Store::isCommon)) {
        stores = Set.of(moveToOwnStore(table));
      }
      for (Store store : stores) {
        store.reshape(shape, sources);
      }
    }
  }

  private static Set<Store> storesOf(Seq table) {
    Set<Store> stores = new HashSet<>();
    stores.add(Objects.requireNonNull(table.home()));
    Store only = table.column().store();
    if (only != null) {
      stores.add(only);
      return stores;
    }
    for (Object member : table) {
      if (member instanceof Rec record) {
        stores.add(record.store());
      }
    }
    return stores;
  }

  private static Store moveToOwnStore(Seq table) {
    Shape shape = Objects.requireNonNull(table.shape());
    Store own = new Store(shape, Columns.fields(table.column(), shape), table.size());
    table.replaceAll(CodedColumn.allOf(own));
    table.moveHome(own);
    return own;
  }

  /** The key of a structure whose fields were rearranged, less the key fields that were dropped. */
  public static Shape withKeyOf(Shape old, Shape rearranged, int[] sources) {
    Ints key = new Ints();
    boolean keepsLast = false;
    for (int keyField : old.key()) {
      int before = key.size();
      for (int field = 0; field < sources.length; field++) {
        if (sources[field] == keyField) {
          key.add(field);
        }
      }
      keepsLast = key.size() > before;
    }
    return old.hasTimeKey() && keepsLast
        ? rearranged.withTimeKey(key.toArray())
        : rearranged.withKey(key.toArray());
  }
}
