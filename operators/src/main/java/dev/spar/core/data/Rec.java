package dev.spar.core.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A record: a handle on a row. Two handles are the same record if they are {@code equals}. */
public final class Rec {
  private final Store store;
  private final int row;

  Rec(Store store, int row) {
    this.store = store;
    this.row = row;
  }

  /** A new record in a store of its own. */
  public static Rec of(Shape shape, @Nullable Object... values) {
    Column[] columns = new Column[shape.size()];
    Arrays.setAll(columns, field -> new ColumnBuilder(1).add(values[field]).build());
    return new Store(shape, columns, 1).value(0);
  }

  public Store store() {
    return store;
  }

  public int row() {
    return row;
  }

  public Shape shape() {
    return store.shape();
  }

  public @Nullable Object get(int field) {
    return store.get(row, field);
  }

  public @Nullable Object get(String field) {
    return get(shape().require(field));
  }

  public void set(int field, @Nullable Object value) {
    store.set(row, field, value);
  }

  public @Nullable Object[] values() {
    @Nullable Object[] values = new Object[shape().size()];
    for (int field = 0; field < values.length; field++) {
      values[field] = get(field);
    }
    return values;
  }

  /** The key's value, a sequence for several fields, null without a key. */
  public @Nullable Object key() {
    int[] fields = shape().key();
    @Nullable Object[] parts = new Object[fields.length];
    for (int i = 0; i < fields.length; i++) {
      Object part = get(fields[i]);
      parts[i] = part instanceof Rec reference ? reference.key() : part;
    }
    return parts.length == 0 ? null : parts.length == 1 ? parts[0] : Seq.of(parts);
  }

  /** What stands for the record where only a value can: its key or, without one, all its values. */
  public @Nullable Object keyOrValues() {
    return shape().hasKey() ? key() : Seq.of(values());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Rec record && store == record.store && row == record.row;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(store) * 31 + row;
  }
}
