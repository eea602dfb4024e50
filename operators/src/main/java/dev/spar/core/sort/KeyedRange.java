package dev.spar.core.sort;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.spill.ColumnBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of members, with key columns that run parallel to them. */
public record KeyedRange(Column members, Column[] keys, int from, int to) {
  /** How far into records that refer to records their size is counted. */
  private static final int DEEPEST_COUNTED = 4;

  public KeyedRange(Column members, Column[] keys) {
    this(members, keys, 0, members.size());
  }

  /** From what {@link #columns} gave. */
  static KeyedRange of(Column[] columns) {
    return new KeyedRange(columns[columns.length - 1], Arrays.copyOf(columns, columns.length - 1));
  }

  /** The keys, then the members, over the whole range. */
  Column[] columns() {
    Column[] columns = Arrays.copyOf(keys, keys.length + 1);
    columns[keys.length] = members;
    return columns;
  }

  /** Rows whose members are just some columns side by side, which {@link #fieldsOf} gives back. */
  public static KeyedRange ofFields(Column[] fields, Column[] keys, Execution run) {
    String[] names = new String[fields.length];
    Arrays.setAll(names, field -> "_" + (field + 1));
    return new KeyedRange(
        run.table(Shape.of(names), fields.clone(), fields[0].size()).column(), keys);
  }

  public static Column[] fieldsOf(Column members) {
    return Columns.fields(members, Objects.requireNonNull(new Seq(members).shape()));
  }

  public int size() {
    return to - from;
  }

  KeyedRange range(int newFrom, int newTo) {
    return new KeyedRange(members, keys, newFrom, newTo);
  }

  /** The parts end to end, with the temporary rows that they keep in a store of their own. */
  public static KeyedRange join(List<KeyedRange> parts, Execution run) {
    int width = 0;
    for (KeyedRange part : parts) {
      width = Math.max(width, part.keys.length);
    }
    if (hasRecordKeys(parts, width, run)) {
      // Copied as one table, so that a record stays the same one in a key and in a member.
      List<Column> tables =
          parts.stream()
              .map(part -> part.slice(ofFields(part.columns(), part.keys, run).members))
              .toList();
      return of(fieldsOf(run.join(tables)));
    }
    Shape flat = parts.size() > 1 ? flatShape(parts, run) : null;
    Column members =
        flat != null
            ? joinFields(parts, flat, run)
            : run.join(parts.stream().map(part -> part.slice(part.members)).toList());
    Column[] keys = new Column[width];
    for (int key = 0; key < width; key++) {
      int field = members.store() == null ? -1 : commonField(parts, key, run);
      keys[key] = field >= 0 ? Columns.field(members, field) : joinKey(parts, key, run);
    }
    return new KeyedRange(members, keys);
  }

  private static boolean hasRecordKeys(List<KeyedRange> parts, int width, Execution run) {
    boolean found = false;
    for (KeyedRange part : parts) {
      if (part.keys.length < width) {
        return false;
      }
      for (int key = 0; key < width; key++) {
        found |= part.keys[key].mayHold(Type.RECORD) && part.fieldOf(key, run) < 0;
      }
    }
    return found;
  }

  private Column slice(Column parallel) {
    return parallel.slice(from, to);
  }

  /** The one shape of the members, if they are rows of their own stores and refer to nothing. */
  private static @Nullable Shape flatShape(List<KeyedRange> parts, Execution run) {
    Shape shape = null;
    for (KeyedRange part : parts) {
      Store store = part.ownStore(run);
      if (store == null || (shape != null && !shape.equals(store.shape()))) {
        return null;
      }
      shape = store.shape();
      for (int field = 0; field < shape.size(); field++) {
        if (store.column(field).mayHold(Type.RECORD)
            || store.column(field).mayHold(Type.SEQUENCE)) {
          return null;
        }
      }
    }
    return shape;
  }

  private static Column joinFields(List<KeyedRange> parts, Shape shape, Execution run) {
    long size = parts.stream().mapToLong(KeyedRange::size).sum();
    Column[] fields = new Column[shape.size()];
    IntConsumer join =
        field -> {
          List<Column> pieces = new ArrayList<>(parts.size());
          for (KeyedRange part : parts) {
            pieces.add(part.slice(Columns.field(part.members, field)));
          }
          fields[field] = Columns.concat(pieces);
        };
    if (size > 4L * run.batchRows()) {
      run.job().inParallel(fields.length, join);
    } else {
      IntStream.range(0, fields.length).forEach(join);
    }
    return run.table(shape, fields, (int) size).column();
  }

  private static Column joinKey(List<KeyedRange> parts, int key, Execution run) {
    List<Column> pieces = new ArrayList<>(parts.size());
    for (KeyedRange part : parts) {
      pieces.add(key < part.keys.length ? part.slice(part.keys[key]) : Column.nulls(part.size()));
    }
    return run.join(pieces);
  }

  private static int commonField(List<KeyedRange> parts, int key, Execution run) {
    int field = parts.get(0).fieldOf(key, run);
    for (KeyedRange part : parts) {
      if (part.fieldOf(key, run) != field) {
        return -1;
      }
    }
    return field;
  }

  /** The members' temporary store, if they are just its rows in order. */
  private @Nullable Store ownStore(Execution run) {
    Store store = members.store();
    return store != null && store.owner() == run && ((CodedColumn) members).isWholePool()
        ? store
        : null;
  }

  /** The field whose very column a key is, or -1. Such a key needs no copy of its own. */
  private int fieldOf(int key, Execution run) {
    Store store = key < keys.length ? ownStore(run) : null;
    for (int field = 0; store != null && field < store.shape().size(); field++) {
      if (store.column(field) == keys[key]) {
        return field;
      }
    }
    return -1;
  }

  /** The members at these indexes, each taken at most once, with their keys. */
  KeyedRange gather(int[] rows, Execution run) {
    Column picked = gatherMembers(rows, run);
    Column[] pickedKeys = new Column[keys.length];
    for (int key = 0; key < keys.length; key++) {
      int field = fieldOf(key, run);
      pickedKeys[key] = field >= 0 ? Columns.field(picked, field) : keys[key].gather(rows);
    }
    return new KeyedRange(picked, pickedKeys);
  }

  /** Temporary rows are copied, so that a batch of them does not keep all the others alive. */
  Column gatherMembers(int[] rows, Execution run) {
    Store store = ownStore(run);
    if (store == null) {
      return members.gather(rows);
    }
    Column[] fields = new Column[store.shape().size()];
    for (int field = 0; field < fields.length; field++) {
      fields[field] = store.column(field).gather(rows);
    }
    return run.table(store.shape(), fields, rows.length).column();
  }

  /** The members at these indexes as a batch, which is a table if the run made its records. */
  Batch batchOf(int[] rows, Execution run) {
    Column picked = gatherMembers(rows, run);
    Store store = picked.store();
    return Batch.of(Seq.table(store != null && store.owner() == run ? store : null, picked));
  }

  /**
   * Stops treating as temporary whatever {@link #gatherMembers} does not copy. Its records then
   * keep their identity from batch to batch.
   */
  void pinReferences(Execution run) {
    if (ownStore(run) == null) {
      Materializer.handOver(members, run, null);
    } else {
      Materializer.pinReferences(members, run);
    }
  }

  /** Roughly the memory that it keeps alive. */
  public long bytes(Execution run) {
    long bytes = bytes(members, run, 0);
    for (int key = 0; key < keys.length; key++) {
      bytes += fieldOf(key, run) >= 0 ? 0 : ColumnBuffer.bytesOf(keys[key]);
    }
    return bytes;
  }

  private static long bytes(Column column, Execution run, int depth) {
    Lists lists = Lists.behind(column);
    if (lists != null) {
      return ColumnBuffer.bytesOf(column) + bytesOfStore(lists.items().store(), run, depth);
    }
    return ColumnBuffer.bytesOf(column) + bytesOfStore(column.store(), run, depth);
  }

  private static long bytesOfStore(@Nullable Store store, Execution run, int depth) {
    long bytes = 0;
    if (store != null && store.owner() == run && depth < DEEPEST_COUNTED) {
      for (int field = 0; field < store.shape().size(); field++) {
        bytes += bytes(store.column(field), run, depth + 1);
      }
    }
    return bytes;
  }
}
