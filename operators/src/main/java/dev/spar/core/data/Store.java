package dev.spar.core.data;

import org.jspecify.annotations.Nullable;

/**
 * Records of one {@link Shape}, a column to a field. Rows are appended and written in place, never
 * moved. Writers take its lock, so none loses a write to another's growth or widening.
 */
public final class Store implements Pool {
  private Shape shape;
  private Column[] columns;
  private int size;
  private int keyEdits;

  /** The rows that there were when {@link #keyEdits} was last asked: no index has seen others. */
  private int watchedRows;

  private int writes;
  private boolean common;
  private @Nullable Object owner;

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
   * {@link Settler} may copy the rows that it keeps and let the rest go.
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
    return columns[field];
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
    return columns[field].get(row);
  }

  public synchronized void set(int row, int field, @Nullable Object value) {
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
  public synchronized int append(@Nullable Object... values) {
    for (int field = 0; field < columns.length; field++) {
      Column written = columns[field].add(field < values.length ? values[field] : null);
      if (written != columns[field]) {
        columns[field] = written;
      }
    }
    return size++;
  }

  /** Adds {@code count} rows, given a column for each field; returns the number of the first. */
  public synchronized int appendAll(Column[] values, int count) {
    for (int field = 0; field < columns.length; field++) {
      columns[field] = Columns.append(columns[field], values[field]);
    }
    size += count;
    return size - count;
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
  }

  /** Changes whenever an index on the key may have gone stale; appending does not change it. */
  public int keyEdits() {
    if (watchedRows != size) {
      watchedRows = size;
    }
    return keyEdits;
  }

  /** Changes whenever a field of an existing row is written. */
  public int writes() {
    return writes;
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
    for (int keyField : shape.key()) {
      keyEdits += keyField == field ? 1 : 0;
    }
  }
}
