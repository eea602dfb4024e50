package dev.spar.core.data;

import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A sequence: a mutable object with identity, whose members are one {@link Column}. A table is a
 * sequence that also has a home store, which gives it its structure and takes its new rows. Indexes
 * count from 0 and are not checked here.
 */
public final class Seq implements Iterable<@Nullable Object> {
  private final @Nullable Lists origin;
  private Column members;
  private @Nullable Store home;
  private int edits;
  private volatile @Nullable Object index;

  Seq(Column members, @Nullable Store home, @Nullable Lists origin) {
    this.members = members;
    this.home = home;
    this.origin = origin;
  }

  /** Takes over the column, which must be new or {@linkplain Column#share shared}. */
  public Seq(Column members) {
    this(members, null, null);
  }

  public static Seq empty() {
    return new Seq(Column.empty());
  }

  public static Seq of(@Nullable Object... values) {
    return new Seq(Column.of(values));
  }

  public static Seq copyOf(Collection<? extends @Nullable Object> values) {
    return of(values.toArray());
  }

  /** The table of all the store's rows. */
  public static Seq table(Store store) {
    return new Seq(CodedColumn.allOf(store), store, null);
  }

  public static Seq table(Shape shape, Column[] columns, int size) {
    return table(new Store(shape, columns, size));
  }

  /** A table of records that have the structure of {@code home}; a plain sequence if it is null. */
  public static Seq table(@Nullable Store home, Column records) {
    return new Seq(records, home, null);
  }

  /** The integers from {@code first}, going by {@code step}. */
  public static Seq counting(long first, int count, int step) {
    long[] words = new long[count];
    for (int i = 0; i < count; i++) {
      words[i] = first + (long) i * step;
    }
    long last = first + (long) Math.max(0, count - 1) * step;
    return new Seq(
        new WordColumn((int) first == first && (int) last == last ? Type.INT : Type.LONG, words));
  }

  public int size() {
    return members.size;
  }

  public boolean isEmpty() {
    return members.size == 0;
  }

  public @Nullable Object get(int index) {
    return members.get(index);
  }

  /**
   * For reading only, and only until the sequence next changes: {@link Column#share} it to keep it.
   */
  public Column column() {
    return members;
  }

  public boolean isTable() {
    return home != null;
  }

  /** The home store of a table, else null. */
  public @Nullable Store home() {
    return home;
  }

  /**
   * The structure of a table, or else of the first member that is not null, if that is a record.
   */
  public @Nullable Shape shape() {
    if (home != null) {
      return home.shape();
    }
    for (int i = 0; i < size(); i++) {
      if (!members.isNull(i)) {
        return get(i) instanceof Rec record ? record.shape() : null;
      }
    }
    return null;
  }

  /** A new plain sequence of the members at these indexes; a negative one gives null. */
  public Seq gather(int[] indexes) {
    return new Seq(members.gather(indexes));
  }

  /** A new plain sequence of a range of the members. */
  public Seq slice(int from, int to) {
    return new Seq(members.slice(from, to));
  }

  public Seq copy() {
    return slice(0, size());
  }

  public synchronized void set(int index, @Nullable Object value) {
    edited(members.set(index, value));
  }

  public synchronized void add(@Nullable Object value) {
    extended(members.add(value));
  }

  public synchronized void addAll(Column values) {
    extended(Columns.append(members, values));
  }

  /** Replaces a range of members by any number of others: inserts, deletes or overwrites. */
  public synchronized void splice(int from, int to, Column values) {
    if (from == size()) {
      addAll(values);
    } else {
      edited(members.splice(from, to, values == members ? values.copy(0, size()) : values));
    }
  }

  /** Replaces all the members, taking over the column. */
  public synchronized void replaceAll(Column values) {
    edited(values);
  }

  /** Makes a table put its new rows into another store of the same structure. */
  public synchronized void moveHome(Store store) {
    home = store;
  }

  /** Changes whenever a member is replaced, moved or removed; appending does not change it. */
  public int edits() {
    return edits;
  }

  /** What a lookup left here to speed up the next one. It must check that it is still valid. */
  public @Nullable Object index() {
    return index;
  }

  public void keepIndex(@Nullable Object lookup) {
    index = lookup;
  }

  private void edited(Column written) {
    edits++;
    extended(written);
  }

  private void extended(Column written) {
    if (written != members) {
      members = written;
    }
    if (origin != null) {
      origin.markEdited();
    }
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return new Iterator<@Nullable Object>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < size();
      }

      @Override
      public @Nullable Object next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return get(next++);
      }
    };
  }
}
