package dev.spar.core.data;

import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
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
 *
 * <p>Once it is {@linkplain Sharing guarded}, each call is safe, but two calls may see different
 * members. Whoever makes several takes a {@link #snapshot} first, or the sequence's lock.
 */
public final class Seq implements Iterable<@Nullable Object> {

  private final @Nullable Lists origin;

  /** Null while the members are the end of {@link #queue}, as they always are once guarded. */
  private @Nullable Column members;

  /** The members, after some that were removed from the front without moving the rest. */
  private @Nullable Column queue;

  private int dequeued;
  private @Nullable Store home;
  private int edits;
  private transient volatile @Nullable Object index;
  private boolean guarded;

  /** The snapshot that was last taken, until the next change. */
  private transient volatile @Nullable Seq latest;

  /** The members that have been read under the lock since the last change. */
  private int lockedReads;

  /** The sequence that this is a snapshot of. */
  private @Nullable Seq live;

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
    return new Seq(Column.holding(values.toArray(new Object[0])));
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
    return all != null ? all : guarded ? snapshot().column() : closeUp();
  }

  /** Likewise, but null if getting it would cost a copy or a lock. */
  public @Nullable Column readyColumn() {
    Seq ready = members != null ? this : latest;
    return ready == null ? null : ready.members;
  }

  /** Whether other threads may change it at any time. */
  public boolean isGuarded() {
    return guarded;
  }

  /** Itself, unless it is guarded: then its present members, which must only be read. */
  public Seq snapshot() {
    if (!guarded) {
      return this;
    }
    Seq known = latest;
    return known != null ? known : takeSnapshot();
  }

  private synchronized Seq takeSnapshot() {
    Seq taken = latest;
    if (taken == null) {
      Column view = Objects.requireNonNull(queue).view();
      taken = new Seq(view, home, null);
      taken.live = this;
      taken.edits = edits;
      if (dequeued > 0) {
        taken.members = null;
        taken.queue = view;
        taken.dequeued = dequeued;
      }
      latest = taken;
    }
    return taken;
  }

  /**
   * What a loop with effects runs over. It may replace the members of a plain sequence, and must
   * then see them; it cannot replace the records of a table.
   */
  public Seq forEffects() {
    return home == null ? this : snapshot();
  }

  /** The sequence as scripts know it: itself, or the one that it is a snapshot of. */
  public Seq live() {
    return live == null ? this : live;
  }

  /** Likewise for any value. */
  public static @Nullable Object liveOf(@Nullable Object value) {
    return value instanceof Seq members ? members.live() : value;
  }

  /** See {@link Sharing}. */
  synchronized @Nullable Object[] guard() {
    if (guarded) {
      return new Object[0];
    }
    queue = held();
    members = null;
    guarded = true;
    return new @Nullable Object[] {queue, home};
  }

  /** Whether it is one of some {@link Lists}. */
  boolean isList() {
    return origin != null;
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
    Column all = column();
    for (int i = 0; i < all.size && !(all instanceof WordColumn); i++) {
      if (!all.isNull(i)) {
        return all.get(i) instanceof Rec record ? record.shape() : null;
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
    return new Seq(column().share());
  }

  public synchronized void set(int index, @Nullable Object value) {
    admit(value, index + 1);
    edited(held().set(index, value));
  }

  /** Sets a member without boxing it, if the members are words that no other thread can see. */
  public boolean trySetWord(int index, Type type, long word) {
    if (!(members instanceof WordColumn words) || live != null) {
      return false;
    }
    WordColumn own = (WordColumn) words.writable();
    own.writeWord(index, type, word);
    edited(own);
    return true;
  }

  public void add(@Nullable Object value) {
    Column all = members;
    if (all != null) {
      extended(all.add(value));
    } else {
      addQueued(value);
    }
  }

  /** Adds a record without making its handle. */
  public void addRow(Store store, int row) {
    if (members instanceof CodedColumn rows && rows.pool() == store) {
      extended(((CodedColumn) rows.extensible()).writeCode(rows.size, row));
    } else {
      add(store.value(row));
    }
  }

  /** Adds a value, unboxed if it can. */
  public void addUnboxed(Unboxed value) {
    Type type = value.wordType();
    if (type != null && members instanceof WordColumn words) {
      WordColumn own = (WordColumn) words.extensible();
      own.writeWord(own.size, type, value.word());
      extended(own);
    } else {
      add(value.boxed());
    }
  }

  private synchronized void addQueued(@Nullable Object value) {
    admit(value, 0);
    if (queue != null) {
      queue = queue.add(value);
      changed();
    } else {
      extended(held().add(value));
    }
  }

  public synchronized void addAll(Column values) {
    admit(values, 0);
    extended(Columns.append(held(), values));
  }

  /** Replaces a range of members by any number of others: inserts, deletes or overwrites. */
  public synchronized void splice(int from, int to, Column values) {
    if (from == size()) {
      addAll(values);
    } else {
      admit(values, to);
      edited(held().splice(from, to, values == held() ? values.copy(0, size()) : values));
    }
  }

  /** Removes one member. At either end that takes constant time on average. */
  public synchronized void remove(int index) {
    int size = size();
    Column all = members != null ? members : Objects.requireNonNull(queue);
    if (index > 0 || size < Thresholds.QUEUE_MEMBERS) {
      splice(index, index + 1, Column.empty());
    } else if (all instanceof CodedColumn run && run.explicitCodes() == null) {
      edited(run.copy(all.size - size + 1, all.size));
    } else {
      edits++;
      queue = all;
      members = null;
      changed();
      if (++dequeued > size) {
        held();
      }
    }
  }

  private int queuedSize() {
    Seq known = latest;
    if (known != null) {
      return known.size();
    }
    synchronized (this) {
      return queue == null ? size() : queue.size - dequeued;
    }
  }

  private @Nullable Object queued(int index) {
    Seq known = latest;
    if (known != null && index < known.size()) {
      return known.get(index);
    }
    synchronized (this) {
      admit(null, index + 1);
      if (guarded && ++lockedReads > size()) {
        takeSnapshot(); // The reads have paid for the copy that the next write will take.
      }
      return queue == null ? get(index) : queue.get(dequeued + index);
    }
  }

  /** If it is guarded, guards what it is given and checks that no one has made it too short. */
  private void admit(@Nullable Object given, int length) {
    if (guarded) {
      Sharing.guard(given);
      if (length > size()) {
        throw SplException.outOfRange(length, size());
      }
    }
  }

  private synchronized Column closeUp() {
    return held();
  }

  /** The column of just the members, for one who has the lock. */
  private Column held() {
    Column all = queue;
    if (all == null) {
      return Objects.requireNonNull(members);
    }
    Column rest = dequeued == 0 ? all : all.copy(dequeued, all.size);
    hold(rest);
    return rest;
  }

  private void hold(Column all) {
    dequeued = 0;
    if (guarded) {
      queue = all;
    } else if (all != members) {
      VarHandle.releaseFence(); // A job's helper threads read the field without the lock.
      members = all;
      queue = null;
    }
  }

  /** Replaces all the members, taking over the column. */
  public synchronized void replaceAll(Column values) {
    admit(values, 0);
    edited(values);
  }

  /**
   * Replaces the members by a selection or another order of those of a {@link #snapshot}. What
   * other threads have since removed stays out, and what they have added goes at the end.
   */
  public synchronized void rearrange(Seq before, Column after) {
    Seq now = snapshot();
    replaceAll(now == before ? after : Sharing.withChanges(after, before, now));
  }

  /** Makes a table put its new rows into another store of the same structure. */
  public synchronized void moveHome(Store store) {
    admit(store, 0);
    home = store;
    forgetSnapshot();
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
    hold(written);
    changed();
  }

  private void forgetSnapshot() {
    if (live != null) {
      throw new IllegalStateException("a snapshot was changed");
    }
    if (guarded) {
      latest = null;
      lockedReads = 0;
    }
  }

  private void changed() {
    forgetSnapshot();
    if (origin != null) {
      origin.markEdited();
    }
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    if (guarded) {
      return snapshot().iterator();
    }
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
