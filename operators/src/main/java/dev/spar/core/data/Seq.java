package dev.spar.core.data;

import java.lang.invoke.VarHandle;
import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sequence: a mutable object with identity, whose members are one {@link Column}. A table is a
 * sequence that also has a home store, which gives it its structure and takes its new rows. Indexes
 * count from 0 and are not checked here.
 */
public final class Seq implements Iterable<@Nullable Object> {
  private static final int SHORTEST_QUEUE = 64;

  private final @Nullable Lists origin;

  /** Null while the members are the end of {@link #queue}. */
  private @Nullable Column members;

  /** The members, after some that were removed from the front without moving the rest. */
  private @Nullable Column queue;

  private int dequeued;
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
    Column all = members;
    return all != null ? all.size : queuedSize();
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public @Nullable Object get(int index) {
    Column all = members;
    return all != null ? all.get(index) : queued(index);
  }

  /**
   * For reading only, and only until the sequence next changes: {@link Column#share} it to keep it.
   */
  public Column column() {
    Column all = members;
    return all != null ? all : closeUp();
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
      if (!column().isNull(i)) {
        return get(i) instanceof Rec record ? record.shape() : null;
      }
    }
    return null;
  }

  /** A new plain sequence of the members at these indexes; a negative one gives null. */
  public Seq gather(int[] indexes) {
    return new Seq(column().gather(indexes));
  }

  /** A new plain sequence of a range of the members. */
  public Seq slice(int from, int to) {
    return new Seq(column().slice(from, to));
  }

  public Seq copy() {
    return slice(0, size());
  }

  public synchronized void set(int index, @Nullable Object value) {
    edited(column().set(index, value));
  }

  public synchronized void add(@Nullable Object value) {
    if (queue != null) {
      queue = queue.add(value);
    } else {
      extended(column().add(value));
    }
  }

  public synchronized void addAll(Column values) {
    extended(Columns.append(column(), values));
  }

  /** Replaces a range of members by any number of others: inserts, deletes or overwrites. */
  public synchronized void splice(int from, int to, Column values) {
    if (from == size()) {
      addAll(values);
    } else {
      edited(column().splice(from, to, values == column() ? values.copy(0, size()) : values));
    }
  }

  /** Removes one member. At either end that takes constant time on average. */
  public synchronized void remove(int index) {
    int size = size();
    if (index > 0 || size < SHORTEST_QUEUE) {
      splice(index, index + 1, Column.empty());
    } else if (members instanceof CodedColumn run && run.explicitCodes() == null) {
      edited(run.copy(1, size));
    } else if (members != null) {
      Column all = members;
      edited(all);
      queue = all;
      dequeued = 1;
      members = null;
    } else {
      edits++;
      if (++dequeued > size) {
        closeUp();
      }
    }
  }

  private synchronized int queuedSize() {
    return queue == null ? size() : queue.size - dequeued;
  }

  private synchronized @Nullable Object queued(int index) {
    return queue == null ? get(index) : queue.get(dequeued + index);
  }

  private synchronized Column closeUp() {
    if (queue != null) {
      Column rest = queue.copy(dequeued, queue.size);
      VarHandle.releaseFence(); // Other threads read the field without the lock.
      members = rest;
      queue = null;
    }
    return Objects.requireNonNull(members);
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
      queue = null;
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
