package dev.spar.core.table;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Unboxed;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds records to a table, at an index up to and including its size. */
public final class TableInserts {

  private TableInserts() {}

  /** The structure of a table; an error for any other sequence. */
  public static Shape shapeOf(Seq table, String function) {
    Store home = table.home();
    if (home == null) {
      throw SplException.typeMismatch(function + " needs a table, not a plain sequence")
          .hint("A selection of records becomes a table with derive().");
    }
    return home.shape();
  }

  /** Inserts a record whose leading fields have these values. */
  public static Rec insert(Seq table, int index, @Nullable Object... values) {
    if (!table.isGuarded()) {
      return insertAlone(table, index, values);
    }
    synchronized (table) {
      return insertAlone(table, index, values);
    }
  }

  /** Appends a record to a table that is not guarded, given a value for every field. */
  public static void append(Seq table, Unboxed[] values) {
    Store home = homeFor(table, 1);
    table.addRow(home, home.appendUnboxed(values));
  }

  private static Rec insertAlone(Seq table, int index, @Nullable Object[] values) {
    Store home = homeFor(table, 1);
    Rec record = home.value(home.append(values));
    if (index >= table.size()) {
      table.add(record);
    } else {
      table.splice(index, index, Column.of(record));
    }
    return record;
  }

  /** Inserts records, given a column for each field, which may be null or of another length. */
  public static void insertAll(Seq table, int index, @Nullable Column[] fields, int count) {
    if (count == 0) {
      return;
    }
    Column[] columns = new Column[fields.length];
    for (int field = 0; field < columns.length; field++) {
      Column given = fields[field];
      if (given == null || given.size() < count) {
        Column missing = Column.nulls(count - (given == null ? 0 : given.size()));
        columns[field] = given == null ? missing : Columns.concat(given, missing);
      } else {
        columns[field] = given.slice(0, count);
      }
    }
    synchronized (table) {
      Store home = homeFor(table, count);
      int first = home.appendAll(columns, count);
      table.splice(index, index, CodedColumn.range(home, first, first + count));
    }
  }

  /** Inserts records whose fields are all null. */
  public static void insertBlank(Seq table, int index, int count, Job job) {
    int width = shapeOf(table, "insert").size();
    job.memory().requireRoomFor(9L * width * count);
    insertAll(table, index, new Column[width], count);
  }

  /** Appends blank records until the table has at least this many. */
  public static void growTo(Seq table, long size, Job job) {
    if (size > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    synchronized (table) {
      if (size > table.size()) {
        insertBlank(table, table.size(), (int) size - table.size(), job);
      }
    }
  }

  /** Overwrites a field of the records from an index on, as far as the table goes. */
  public static void overwrite(Seq table, int index, int field, Column values) {
    int count = Math.min(values.size(), table.size() - index);
    if (count <= 0) {
      return;
    }
    Column records = table.slice(index, index + count).column();
    Store store = records.store();
    if (store != null) {
      store.setAll((CodedColumn) records, field, values.slice(0, count));
      return;
    }
    for (int i = 0; i < count; i++) {
      if (records.get(i) instanceof Rec record) {
        record.set(field, values.get(i));
      }
    }
  }

  /** Removes every member. A table lets its rows go with their store. */
  public static void clear(Seq members) {
    synchronized (members) {
      Store home = members.home();
      members.replaceAll(Column.empty());
      if (home != null) {
        members.moveHome(new Store(home.shape()));
      }
    }
  }

  /**
   * A store never drops a row. So each time one doubles, a table that has deleted most of its rows
   * goes on in a new store, and the old one is freed with its last record.
   */
  private static Store homeFor(Seq table, int added) {
    Store home = Objects.requireNonNull(table.home());
    int rows = home.size();
    if (rows + added >= Thresholds.ABANDONED_ROWS
        && Integer.highestOneBit(rows + added) > rows
        && table.size() < rows / 4) {
      home = new Store(home.shape());
      table.moveHome(home);
    }
    return home;
  }
}
