package dev.spar.core.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growable array of values, of one of four physical kinds: words, integers under a logical type,
 * codes into a {@link Pool}, or boxed objects.
 *
 * <p>A write returns the column that holds the result: this one, or a copy if the value does not
 * fit or the column is {@linkplain #share shared}. So only its holder, a {@link Seq} or a {@link
 * Store}, writes to a column.
 */
public abstract sealed class Column permits WordColumn, LogicalColumn, CodedColumn, ObjectColumn {
  int size;
  private boolean shared;

  /** Whether a {@link #view} has its arrays, so that it may only be added to. */
  private boolean lent;

  private transient @Nullable Column view;

  @Nullable Growth growth;

  public static Column empty() {
    return nulls(0);
  }

  public static Column nulls(int size) {
    return new WordColumn(Type.NULL, new long[size], size, size == 0 ? null : new byte[size]);
  }

  /**
   * Nulls that remember the type that their source declares; see {@link #declaredType}. For
   * instants, put nulls under a {@link LogicalColumn}.
   */
  public static Column nulls(Type declared, int size) {
    if (declared == Type.STRING) {
      int[] codes = new int[size];
      Arrays.fill(codes, -1);
      return new CodedColumn(new Strings(new byte[0], new int[1], 0, true), codes, size, size > 0);
    } else if (declared == Type.DECIMAL) {
      return DecimalColumn.of((WordColumn) nulls(Type.LONG, size), 0);
    }
    return declared.isWord()
        ? new WordColumn(declared, new long[size], size, size == 0 ? null : new byte[size])
        : nulls(size);
  }

  public static Column of(@Nullable Object... values) {
    ColumnBuilder builder = new ColumnBuilder(values.length);
    for (Object value : values) {
      builder.add(value);
    }
    return builder.build();
  }

  /** Likewise, but it may take over the array. */
  static Column holding(@Nullable Object[] values) {
    return values.length > 0 && values[0] instanceof String
        ? new ObjectColumn(values, values.length)
        : of(values);
  }

  public static Column repeat(@Nullable Object value, int size) {
    Column one = of(value);
    if (size > 0 && value != null && one instanceof WordColumn word) {
      long[] words = new long[size];
      Arrays.fill(words, word.words()[0]);
      return new WordColumn(one.type(), words);
    }
    return one.gather(new int[size]);
  }

  public final int size() {
    return size;
  }

  public abstract @Nullable Object get(int index);

  public abstract boolean isNull(int index);

  /** The {@link Type#bit}s of its values; it may name types that have since been overwritten. */
  public abstract int types();

  /** The type of all values that are not null, or {@link Type#OTHER} for a mixture. */
  public final Type type() {
    return Type.common(types());
  }

  /** Its {@link #type}; or, if it holds only nulls, the type that it was made for. */
  public Type declaredType() {
    return type();
  }

  public final boolean mayHold(Type type) {
    return (types() & type.bit()) != 0;
  }

  /** The store of its records, if it holds records of one store and perhaps nulls. */
  public @Nullable Store store() {
    return null;
  }

  /** The values at the first {@code count} indexes; a negative index gives null. */
  public abstract Column gather(int[] indexes, int count);

  public final Column gather(int[] indexes) {
    return gather(indexes, indexes.length);
  }

  /** Likewise, but it may keep the indexes: those of a whole table are its codes. */
  public final Column gatherShared(int[] indexes) {
    if (!(this instanceof CodedColumn run && run.explicitCodes() == null && run.first() == 0)) {
      return gather(indexes);
    }
    int signs = 0;
    for (int index : indexes) {
      signs |= index;
    }
    return new CodedColumn(run.pool(), indexes, indexes.length, signs < 0).share();
  }

  /** A snapshot of a range, which costs nothing for the whole column. */
  public final Column slice(int from, int to) {
    return from == 0 && to == size ? share() : copy(from, to);
  }

  /** Makes it safe to give this column a second holder: whoever writes next takes a copy. */
  public final Column share() {
    shared = true;
    return this;
  }

  /** Roughly the memory that it holds, apart from the stores that it refers to. */
  public abstract long bytes();

  public final @Nullable Object[] toArray() {
    @Nullable Object[] values = new Object[size];
    for (int i = 0; i < size; i++) {
      values[i] = get(i);
    }
    return values;
  }

  final Column set(int index, @Nullable Object value) {
    return writable().write(index, value);
  }

  final Column add(@Nullable Object value) {
    return extensible().write(size, value);
  }

  /** Replaces a range by the values of another column, of any length. */
  final Column splice(int from, int to, Column values) {
    Column result = writable();
    int tail = size - to;
    for (int i = to - from; i < values.size; i++) {
      result = result.write(result.size, values.get(i));
    }
    if (tail > 0 && from + values.size != to) {
      result.move(to, from + values.size, tail);
    }
    result.truncate(from + values.size + tail);
    for (int i = 0; i < values.size; i++) {
      result = result.write(from + i, values.get(i));
    }
    return result;
  }

  final Column writable() {
    return isWritable() ? this : copy(0, size);
  }

  final boolean isWritable() {
    return !shared && !lent;
  }

  /** Like {@link #writable}, for writes at the end alone. */
  final Column extensible() {
    view = null;
    return shared ? copy(0, size) : this;
  }

  /** The present values, for good, at no cost. The caller has its holder's lock. */
  final Column view() {
    if (shared) {
      return this;
    }
    if (view == null) {
      lent = true;
      view = onSameArrays().share();
    }
    return view;
  }

  abstract Column onSameArrays();

  abstract Column copy(int from, int to);

  /** Writes at an index up to and including the size. */
  abstract Column write(int index, @Nullable Object value);

  abstract void move(int from, int to, int count);

  abstract void truncate(int newSize);

  static int grownCapacity(int size) {
    return (int) Math.min(Integer.MAX_VALUE - 8, size + (size >> 1) + 8L);
  }
}
