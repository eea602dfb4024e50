package dev.spar.core.data;

import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Records of one {@link Shape}, a column to a field. Rows are appended and written in place, never
 * moved. Once it is {@linkplain Sharing guarded}, writers take its lock, so none loses a write to
 * another's growth or widening.
 */
public final class Store implements Pool {

  private Shape shape;
  private Column[] columns;
  private int size;
  private int keyEdits;

  /** The rows that there were when {@link #keyEdits} was last asked: no index has seen others. */
  private int watchedRows;

  private int writes;

  /** The same for each field; null until someone asks. */
  private volatile int @Nullable [] fieldWrites;

  private boolean common;
  private transient @Nullable Object owner;

  /** See {@link Origins}. */
  transient volatile long @Nullable [] origins;

  /** Once it is guarded, tells a reader that a write overlapped its read. */
  private @Nullable StampedLock guard;

  /** Whether a field has been written since it was guarded. */
  private boolean overwritten;

  /** Takes over the columns, which must each have {@code size} values. */
  public Store(Shape shape, Column[] columns, int size) {
    this.shape = shape;
    this.columns = columns;
    this.size = size;
  }

  public Store(Shape shape) {
    this(shape, new Column[shape.size()], 0);
    for (int field = 0; field < columns.length; field++) {
      columns[field] = Column.empty();
    }
  }

  /**
   * Marks the rows as temporaries of one run of a plan. No script can hold them yet, so that run's
   * {@link Materializer} may copy the rows that it keeps and let the rest go.
   */
  public Store ownedBy(@Nullable Object run) {
    owner = run;
    return this;
  }

  public @Nullable Object owner() {
    return owner;
  }

  public Shape shape() {
    return shape;
  }

  /** For reading only: {@link Column#share} or slice it to keep it. */
  public Column column(int field) {
    return guard == null ? columns[field] : view(field);
  }

  private synchronized Column view(int field) {
    return columns[field].view();
  }

  /** A field of a range of some of its records. */
  public Column field(CodedColumn records, int field, int from, int to) {
    if (guard == null || to - from > size / Thresholds.ROW_BY_ROW_SHARE) {
      return records.lookUp(column(field), from, to);
    }
    synchronized (this) { // Without a view, which would make the next writer copy the column.
      return records.lookUp(columns[field], from, to);
    }
  }

  /** Whether so few rows are better read one by one, because a writer may be about. */
  public boolean prefersRowsFor(int count) {
    return overwritten && count < size / Thresholds.ROW_BY_ROW_SHARE;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Rec value(int row) {
    return new Rec(this, row);
  }

  @Override
  public Type valueType() {
    return Type.RECORD;
  }

  public @Nullable Object get(int row, int field) {
    StampedLock lock = guard;
    return lock == null ? columns[field].get(row) : getGuarded(lock, row, field);
  }

  /** Whether a {@link #column} that was taken since it was guarded may be out of date. */
  public boolean wasOverwritten() {
    return overwritten;
  }

  private @Nullable Object getGuarded(StampedLock lock, int row, int field) {
    long stamp = lock.tryOptimisticRead();
    try {
      Object value = columns[field].get(row);
      if (lock.validate(stamp)) {
        return value;
      }
    } catch (RuntimeException halfWritten) {
      // Read again below, where a true fault recurs.
    }
    synchronized (this) {
      return columns[field].get(row);
    }
  }

  public void set(int row, int field, @Nullable Object value) {
    if (guard == null) {
      write(row, field, value);
    } else {
      setGuarded(guard, row, field, value);
    }
  }

  /** Like {@link #set}; false, with nothing done, unless the field can take the word as it is. */
  public boolean trySetWord(int row, int field, Type type, long word) {
    if (guard != null || !(columns[field] instanceof WordColumn words) || !words.isWritable()) {
      return false;
    } else if (row < watchedRows) {
      noteEdit(field);
    }
    words.writeWord(row, type, word);
    return true;
  }

  private synchronized void setGuarded(
      StampedLock lock, int row, int field, @Nullable Object value) {
    overwritten = true;
    guarded(lock, () -> write(row, field, value), value);
  }

  private void write(int row, int field, @Nullable Object value) {
    if (row < watchedRows) {
      noteEdit(field);
    }
    Column written = columns[field].set(row, value);
    if (written != columns[field]) {
      columns[field] = written;
    }
  }

  /**
   * Writes a field of many rows, skipping nulls among them; of all rows, by replacing the column.
   */
  public synchronized void setAll(CodedColumn rows, int field, Column values) {
    if (guard == null) {
      writeAll(rows, field, values);
    } else {
      overwritten = true;
      guarded(guard, () -> writeAll(rows, field, values), values);
    }
  }

  private void writeAll(CodedColumn rows, int field, Column values) {
    noteEdit(field);
    if (rows.isWholePool()) {
      columns[field] = values.share();
      return;
    }
    Column target = columns[field].writable();
    for (int i = 0; i < rows.size(); i++) {
      int row = rows.code(i);
      if (row >= 0 && target instanceof WordColumn to && values instanceof WordColumn from) {
        to.writeWord(row, from.typeAt(i), from.words()[i]);
      } else if (row >= 0) {
        target = target.write(row, values.get(i));
      }
    }
    columns[field] = target;
  }

  /** Adds a row whose leading fields have these values and the rest null; returns its number. */
  public int append(@Nullable Object... values) {
    if (guard != null) {
      return appendGuarded(guard, values);
    }
    add(values);
    return size++;
  }

  /** Likewise, given a value for every field of a store that is not guarded. */
  public int appendUnboxed(Unboxed[] values) {
    for (int field = 0; field < columns.length; field++) {
      Type type = values[field].wordType();
      Column written = columns[field].extensible();
      if (type != null && written instanceof WordColumn words) {
        words.writeWord(size, type, values[field].word());
      } else {
        written = written.write(size, values[field].boxed());
      }
      if (written != columns[field]) {
        columns[field] = written;
      }
    }
    return size++;
  }

  private synchronized int appendGuarded(StampedLock lock, @Nullable Object[] values) {
    guarded(lock, () -> add(values), values);
    return size++;
  }

  private void add(@Nullable Object[] values) {
    for (int field = 0; field < columns.length; field++) {
      Column written = columns[field].add(field < values.length ? values[field] : null);
      if (written != columns[field]) {
        columns[field] = written;
      }
    }
  }

  /** Adds {@code count} rows, given a column for each field; returns the number of the first. */
  public synchronized int appendAll(Column[] values, int count) {
    if (guard == null) {
      addAll(values);
    } else {
      guarded(guard, () -> addAll(values), (Object[]) values);
    }
    size += count;
    return size - count;
  }

  private void addAll(Column[] values) {
    for (int field = 0; field < columns.length; field++) {
      columns[field] = Columns.append(columns[field], values[field]);
    }
  }

  private static void guarded(StampedLock lock, Runnable write, @Nullable Object... values) {
    for (Object value : values) {
      Sharing.guard(value);
    }
    long stamp = lock.writeLock();
    try {
      write.run();
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  public boolean isGuarded() {
    return guard != null;
  }

  /** See {@link Sharing}. */
  synchronized Object[] guard() {
    if (guard != null) {
      return new Object[0];
    }
    guard = new StampedLock();

    return columns;
  }

  /**
   * Gives every row another structure.
   *
   * @param sources for each new field, the old field that it continues, or -1 for nulls
   */
  public synchronized void reshape(Shape newShape, int[] sources) {
    Column[] rearranged = new Column[sources.length];
    for (int field = 0; field < sources.length; field++) {
      rearranged[field] = sources[field] < 0 ? Column.nulls(size) : columns[sources[field]];
    }
    columns = rearranged;
    shape = newShape;
    keyEdits++;
    overwritten |= guard != null;
  }

  /** Changes whenever an index on the key may have gone stale; appending does not change it. */
  public int keyEdits() {
    if (watchedRows != size) {
      synchronized (this) {
        watchedRows = size;
      }
    }
    return keyEdits;
  }

  /** Changes whenever a field of an existing row is written. */
  public int writes() {
    return writes;
  }

  /** Starts counting the writes to each field of the rows that it has now. */
  public synchronized void watchFields() {
    watchedRows = size;
    int[] counts = fieldWrites;
    if (counts == null || counts.length < columns.length) {
      fieldWrites = Arrays.copyOf(counts == null ? new int[0] : counts, columns.length);
    }
  }

  /** Changes whenever that field of a {@linkplain #watchFields watched} row is written. */
  public int writes(int field) {
    return Objects.requireNonNull(fieldWrites)[field];
  }

  /** Whether several tables keep their rows here, so that one may not reshape it. */
  public boolean isCommon() {
    return common;
  }

  void markCommon() {
    common = true;
  }

  public long bytes() {
    long total = 0;
    for (Column column : columns) {
      total += column.bytes();
    }
    return total;
  }

  private void noteEdit(int field) {
    writes++;
    int[] counts = fieldWrites;
    if (counts != null && field < counts.length) {
      counts[field]++;
    }
    for (int keyField : shape.key()) {
      keyEdits += keyField == field ? 1 : 0;
    }
  }
}
