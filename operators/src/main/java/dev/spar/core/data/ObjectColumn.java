package dev.spar.core.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Boxed values of any types: what no other kind of column can hold. */
public final class ObjectColumn extends Column {
  private static final int BYTES_A_VALUE = 56;

  private @Nullable Object[] values;
  private int types;

  /** Takes over the array. */
  public ObjectColumn(@Nullable Object[] values, int size) {
    this(values, size, 0);
    for (int i = 0; i < size; i++) {
      types |= Type.of(values[i]).bit();
    }
  }

  ObjectColumn(@Nullable Object[] values, int size, int types) {
    this.values = values;
    this.size = size;
    this.types = types;
  }

  static ObjectColumn boxing(Column column, int capacity) {
    @Nullable Object[] values = new Object[Math.max(capacity, column.size)];
    for (int i = 0; i < column.size; i++) {
      values[i] = column.get(i);
    }
    return new ObjectColumn(values, column.size, column.size == 0 ? 0 : column.types());
  }

  /** For reading only; it may be longer than the column. */
  public @Nullable Object[] values() {
    return values;
  }

  @Override
  public @Nullable Object get(int index) {
    return values[index];
  }

  @Override
  public boolean isNull(int index) {
    return values[index] == null;
  }

  @Override
  public int types() {
    return types;
  }

  @Override
  public Column gather(int[] indexes, int count) {
    @Nullable Object[] picked = new Object[count];
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= indexes[i];
      picked[i] = indexes[i] < 0 ? null : values[indexes[i]];
    }
    if (type() == Type.OTHER) {
      return of(picked); // The values picked from a mixture may well have one type.
    }
    return new ObjectColumn(picked, count, signs < 0 ? types | Type.NULL.bit() : types);
  }

  @Override
  public long bytes() {
    return 4L * values.length + (long) BYTES_A_VALUE * size;
  }

  @Override
  Column onSameArrays() {
    return new ObjectColumn(values, size, types);
  }

  @Override
  Column copy(int from, int to) {
    return new ObjectColumn(Arrays.copyOfRange(values, from, to), to - from, types);
  }

  @Override
  Column write(int index, @Nullable Object value) {
    if (index == values.length) {
      values = Arrays.copyOf(values, grownCapacity(index));
    }
    types |= Type.of(value).bit();
    values[index] = value;
    if (index == size) {
      size++;
    }
    return this;
  }

  @Override
  void move(int from, int to, int count) {
    System.arraycopy(values, from, values, to, count);
  }

  @Override
  void truncate(int newSize) {
    Arrays.fill(values, newSize, size, null);
    size = newSize;
  }
}
