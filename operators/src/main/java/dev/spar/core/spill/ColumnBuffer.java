package dev.spar.core.spill;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Materializer;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Rows of a few columns, held from batch after batch without keeping those batches alive. */
public final class ColumnBuffer {
  private final int width;
  private final Execution run;
  private final List<Column[]> parts = new ArrayList<>();
  private final Ints sizes = new Ints();
  private long rows;
  private long bytes;

  public ColumnBuffer(int width, Execution run) {
    this.width = width;
    this.run = run;
  }

  /** Records among the values stay where they are, and stop being temporaries. */
  public void add(Column[] columns, int count) {
    if (count == 0) {
      return;
    }
    Column[] kept = new Column[width];
    for (int i = 0; i < width; i++) {
      int first = firstPlace(columns, i);
      if (first == i) {
        Materializer.handOver(columns[i], run, null);
        kept[i] =
            columns[i] instanceof CodedColumn
                ? Materializer.copy(List.of(columns[i]), run, null)
                : columns[i];
        bytes += bytesOf(kept[i]);
      } else {
        kept[i] = kept[first];
      }
    }
    parts.add(kept);
    sizes.add(count);
    rows += count;
  }

  /** One column may stand in several places, as a field and as a key. */
  private static int firstPlace(Column[] columns, int place) {
    int first = 0;
    while (columns[first] != columns[place]) {
      first++;
    }
    return first;
  }

  /**
   * Roughly the memory that a column keeps alive, apart from records. It may be a small part of a
   * large table's text.
   */
  public static long bytesOf(Column column) {
    if (column instanceof CodedColumn coded && coded.pool().size() > 4L * column.size()) {
      return column.bytes() / coded.pool().size() * column.size() + 4L * column.size();
    }
    return column.bytes();
  }

  public int rows() {
    if (rows > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    return (int) rows;
  }

  public long bytes() {
    return bytes;
  }

  /** The rows in one piece, which leaves it empty. */
  public Column[] drain() {
    Column[] all = new Column[width];
    for (int i = 0; i < width; i++) {
      int place = i;
      int first = parts.isEmpty() ? i : firstPlace(parts.get(0), i);
      boolean repeats = first < i && parts.stream().allMatch(part -> part[first] == part[place]);
      all[i] =
          repeats
              ? all[first].share()
              : Columns.concat(parts.stream().map(part -> part[place]).toList());
    }
    clear();
    return all;
  }

  /** The rows as they came, which leaves it empty. It needs no room for a copy. */
  public void drainInto(ObjIntConsumer<Column[]> taker) {
    for (int part = 0; part < parts.size(); part++) {
      taker.accept(parts.set(part, new Column[0]), sizes.get(part));
    }
    clear();
  }

  private void clear() {
    parts.clear();
    sizes.clear();
    rows = 0;
    bytes = 0;
  }
}
