package dev.spar.core.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Codes into a {@link Pool}, -1 for null. A table, a selection, a foreign key, a set of groups and
 * a column of text are all this. Consecutive codes, as in a fresh table, need no array.
 */
public final class CodedColumn extends Column {
  private final Pool pool;
  private final int first;
  private int @Nullable [] codes;
  private boolean hasNulls;

  /** Takes over the array. {@code hasNulls} must be true if any code is negative. */
  public CodedColumn(Pool pool, int[] codes, int size, boolean hasNulls) {
    this.pool = pool;
    this.first = 0;
    this.codes = codes;
    this.size = size;
    this.hasNulls = hasNulls;
  }

  private CodedColumn(Pool pool, int first, int size) {
    this.pool = pool;
    this.first = first;
    this.size = size;
  }

  /** The pool's values in order. */
  public static CodedColumn allOf(Pool pool) {
    return new CodedColumn(pool, 0, pool.size());
  }

  public static CodedColumn range(Pool pool, int from, int to) {
    return new CodedColumn(pool, from, to - from);
  }

  public Pool pool() {
    return pool;
  }

  public int code(int index) {
    int[] explicit = codes;
    return explicit == null ? first + index : explicit[index];
  }

  /** For reading only; null if the codes count up from {@link #first}. */
  public int @Nullable [] explicitCodes() {
    return codes;
  }

  public int first() {
    return first;
  }

  /** For reading only; it may be longer than the column. */
  public int[] codes() {
    return codes != null ? codes : Ints.range(first, first + size);
  }

  /** Whether it holds each value of the pool once, in order. */
  public boolean isWholePool() {
    return codes == null && first == 0 && size == pool.size();
  }

  /**
   * What a column that runs parallel to the pool, such as a field, holds for a range of this one.
   */
  public Column lookUp(Column byCode, int from, int to) {
    if (codes == null) {
      return byCode.slice(first + from, first + to);
    }
    return byCode.gather(from == 0 ? codes : Arrays.copyOfRange(codes, from, to), to - from);
  }

  @Override
  public @Nullable Object get(int index) {
    int code = code(index);
    return code < 0 ? null : pool.value(code);
  }

  @Override
  public boolean isNull(int index) {
    return code(index) < 0;
  }

  @Override
  public int types() {
    return pool.valueType().bit() | (hasNulls ? Type.NULL.bit() : 0);
  }

  @Override
  public @Nullable Store store() {
    return pool instanceof Store store ? store : null;
  }

  @Override
  public Column gather(int[] indexes, int count) {
    int[] picked = new int[count];
    int signs = 0;
    int[] explicit = codes;
    for (int i = 0; i < count; i++) {
      int index = indexes[i];
      int code = index < 0 ? -1 : explicit == null ? first + index : explicit[index];
      signs |= code;
      picked[i] = code;
    }
    return new CodedColumn(pool, picked, count, signs < 0);
  }

  @Override
  public long bytes() {
    long own = codes == null ? 0 : 4L * codes.length;
    if (pool instanceof Lists lists) {
      return own + lists.items().bytes();
    }
    return pool instanceof Strings strings ? own + strings.bytesHeld() : own;
  }

  @Override
  Column onSameArrays() {
    return codes == null ? copy(0, size) : new CodedColumn(pool, codes, size, hasNulls);
  }

  @Override
  Column copy(int from, int to) {
    return codes == null
        ? new CodedColumn(pool, first + from, to - from)
        : new CodedColumn(pool, Arrays.copyOfRange(codes, from, to), to - from, hasNulls);
  }

  @Override
  Column write(int index, @Nullable Object value) {
    if (value == null) {
      hasNulls = true;
      return writeCode(index, -1);
    }
    if (value instanceof Rec record && record.store() == pool) {
      return writeCode(index, record.row());
    }
    return (size == 0 ? empty() : ObjectColumn.boxing(this, size)).write(index, value);
  }

  Column writeCode(int index, int code) {
    if (codes != null || code != first + index) {
      int[] explicit = codes();
      if (index == explicit.length) {
        explicit = Arrays.copyOf(explicit, grownCapacity(index));
      }
      explicit[index] = code;
      codes = explicit;
    }
    if (index == size) {
      size++;
    }
    return this;
  }

  @Override
  void move(int from, int to, int count) {
    codes = codes();
    System.arraycopy(codes, from, codes, to, count);
  }

  @Override
  void truncate(int newSize) {
    size = newSize;
  }
}
