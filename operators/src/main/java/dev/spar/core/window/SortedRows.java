package dev.spar.core.window;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.key.Codes;
import dev.spar.core.key.KeyChanges;
import dev.spar.core.key.KeyTable;
import dev.spar.core.search.IndexRange;
import dev.spar.core.sort.Ordering;
import dev.spar.core.spill.SpillFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows sorted by partition, and within each by the window's order. Positions count that way. The
 * rows lie in pages: just one in memory, or many in a file, of which a few are cached.
 */
final class SortedRows implements AutoCloseable {
  /** A function reads at its row, at both ends of its frame, and at the value that it picks. */
  static final int CACHED_PAGES = 6;

  // What a row starts. A partition also starts a run of peers.
  private static final int PEERS = 1;
  private static final int PARTITION = 2;

  /** What is always known of a page. */
  private static final class Extent {
    int from;
    int to;

    /** By kind of run: where the page's first run starts, and where its last one ends. */
    final int[] firstStart = new int[PARTITION + 1];

    final int[] lastEnd = new int[PARTITION + 1];

    /** The number of its first row's run of peers. */
    int firstPeers;

    /** For each column, how many rows before the page have a value. */
    int[] valuesBefore = {};
  }

  /**
   * @param numbers the run of each row of a page
   * @param starts the position at which each run starts, and then where the last one ends
   */
  private record Runs(int[] numbers, int[] starts) {}

  private static final class Page {
    final Extent extent;
    final Column[] columns;
    final Runs partitions;
    final Runs peers;

    /**
     * For the columns that are asked about, the rows that have a value, and how many precede each
     * row.
     */
    final int[][] present;

    final int[][] presentBefore;
    long lastUse;

    Page(Extent extent, Column[] columns, long[] starts) {
      this.extent = extent;
      this.columns = columns;
      partitions = runs(starts, PARTITION);
      peers = runs(starts, PEERS);
      present = new int[columns.length][];
      presentBefore = new int[columns.length][];
    }

    private Runs runs(long[] started, int kind) {
      int[] numbers = new int[extent.to - extent.from];
      Ints starts = new Ints();
      starts.add(extent.firstStart[kind]);
      for (int row = 1; row < numbers.length; row++) {
        if (started[row] >= kind) {
          starts.add(extent.from + row);
        }
        numbers[row] = starts.size() - 1;
      }
      starts.add(extent.lastEnd[kind]);
      return new Runs(numbers, starts.toArray());
    }

    int[] present(int column) {
      if (present[column] == null) {
        present[column] = Columns.present(columns[column]);
      }
      return present[column];
    }

    int presentBefore(int column, int row) {
      if (presentBefore[column] == null) {
        int[] before = new int[columns[column].size()];
        for (int at = 1; at < before.length; at++) {
          before[at] = before[at - 1] + (columns[column].isNull(at - 1) ? 0 : 1);
        }
        presentBefore[column] = before;
      }
      return presentBefore[column][row];
    }
  }

  private final int partitionKeys;
  private final int keyCount;
  private final @Nullable Ordering ordering;
  private final List<Repeats> distinct = new ArrayList<>();
  private final SpillFile file;
  private final List<Extent> extents = new ArrayList<>();
  private final List<Page> cached = new ArrayList<>();
  private @Nullable Page current;
  private long uses;
  private int size;
  private int peerRuns;
  private final int[] valueCounts;
  private Column[] lastKeys = {};

  /** By kind of run: where the last one so far starts, and the first page that ends within it. */
  private final int[] openStart = new int[PARTITION + 1];

  private final int[] openPage = new int[PARTITION + 1];

  SortedRows(Windowed step, Execution run) {
    partitionKeys = step.partition().size();
    keyCount = partitionKeys + step.order().size();
    ordering = step.order().isEmpty() ? null : Ordering.of(step.order().get(0).direction());
    int column = keyCount;
    for (WindowCall call : step.calls()) {
      if (call.distinct()) {
        distinct.add(new Repeats(column));
      }
      column += call.inputs().size();
    }
    valueCounts = new int[column];
    file = new SpillFile(run);
  }

  /** Takes all the rows at once. The columns start with those of {@link Windowed#expressions}. */
  void hold(Column[] columns, int count) {
    long[] starts = extend(columns, count);
    closeRuns();
    cached.add(new Page(extents.get(0), columns, starts));
  }

  /** Likewise for the next page of many. */
  void write(Column[] columns) {
    long[] starts = extend(columns, columns[0].size());
    Column[] block = Arrays.copyOf(columns, columns.length + 1);
    block[columns.length] = new WordColumn(Type.INT, starts);
    file.write(block);
  }

  /** Notes the next page, and returns what each of its rows starts. */
  private long[] extend(Column[] columns, int count) {
    if (count > Integer.MAX_VALUE - 8 - size) {
      throw new SplException(ErrorCode.LIMIT, "a window has more than 2 billion rows");
    }
    long[] starts = new long[count];
    starts[0] = size == 0 ? PARTITION : 0;
    for (int key = keyCount - 1; key >= 0; key--) {
      int kind = key < partitionKeys ? PARTITION : PEERS;
      byte[] differs = new byte[count];
      KeyChanges.mark(columns[key], true, differs);
      differs[0] =
          (byte) (size > 0 && !Codes.match(lastKeys[key].get(0), columns[key].get(0)) ? 1 : 0);
      for (int row = 0; row < count; row++) {
        starts[row] = differs[row] == 0 ? starts[row] : kind;
      }
    }
    lastKeys = Columns.slice(Arrays.copyOf(columns, keyCount), count - 1, count);
    distinct.forEach(repeats -> repeats.blank(columns, starts));

    Extent extent = new Extent();
    extent.from = size;
    extent.to = size + count;
    extent.firstPeers = peerRuns + (starts[0] == 0 ? 0 : 1);
    extent.valuesBefore = valueCounts.clone();
    for (int column = keyCount; column < valueCounts.length; column++) {
      valueCounts[column] +=
          columns[column].mayHold(Type.NULL) ? Columns.present(columns[column]).length : count;
    }
    for (int kind = PEERS; kind <= PARTITION; kind++) {
      extent.firstStart[kind] = starts[0] >= kind ? size : openStart[kind];
      for (int row = 0; row < count; row++) {
        if (starts[row] >= kind) {
          endOpenRun(kind, size + row);
          peerRuns += kind == PEERS ? 1 : 0;
        }
      }
    }
    extents.add(extent);
    size += count;
    return starts;
  }

  private void endOpenRun(int kind, int position) {
    for (; openPage[kind] < extents.size(); openPage[kind]++) {
      extents.get(openPage[kind]).lastEnd[kind] = position;
    }
    openStart[kind] = position;
  }

  private void closeRuns() {
    endOpenRun(PEERS, size);
    endOpenRun(PARTITION, size);
  }

  /** Replaces by null each value of a column that its partition has had before. */
  private static final class Repeats {
    private final int column;
    private KeyTable seen = new KeyTable(2, true);

    Repeats(int column) {
      this.column = column;
    }

    void blank(Column[] columns, long[] starts) {
      int[] partitions = new int[starts.length];
      int lastStart = -1;
      for (int row = 0, partition = 0; row < starts.length; row++) {
        lastStart = starts[row] == PARTITION ? row : lastStart;
        partition += starts[row] == PARTITION ? 1 : 0;
        partitions[row] = partition;
      }
      Column values = columns[column];
      int before = seen.size();
      int[] kept = new int[starts.length];
      Arrays.fill(kept, -1);
      for (int row :
          seen.firstRows(
              seen.add(new Column[] {WordColumn.ofInts(partitions, 0), values}, kept.length),
              before)) {
        kept[row] = row;
      }
      columns[column] = values.gather(kept);
      if (lastStart >= 0) { // Only the last partition may go on, as number 0 of the next page.
        int rest = kept.length - lastStart;
        seen = new KeyTable(2, true);
        seen.add(
            new Column[] {
              WordColumn.ofInts(new int[rest], 0), values.slice(lastStart, kept.length)
            },
            rest);
      }
    }
  }

  private Page page(int position) {
    Page page = current;
    if (page == null || position < page.extent.from || position >= page.extent.to) {
      page = find(position);
      page.lastUse = ++uses;
      current = page;
    }
    return page;
  }

  private Page find(int position) {
    for (Page page : cached) {
      if (position >= page.extent.from && position < page.extent.to) {
        return page;
      }
    }
    closeRuns();
    if (cached.size() == CACHED_PAGES) {
      cached.remove(Collections.min(cached, Comparator.comparingLong(page -> page.lastUse)));
    }
    int number =
        new IndexRange(0, extents.size()).firstWhere(each -> extents.get(each).to > position);
    Column[] block = file.read(number);
    Page page =
        new Page(extents.get(number), block, ((WordColumn) block[block.length - 1]).words());
    cached.add(page);
    return page;
  }

  int size() {
    return size;
  }

  /** The columns of the page that has a position. */
  Column[] pageAt(int position) {
    return page(position).columns;
  }

  @Nullable Object get(int column, int position) {
    Page page = page(position);
    return page.columns[column].get(position - page.extent.from);
  }

  /** A column's values at some positions; null for a negative one. */
  Column gather(int column, int[] positions) {
    if (extents.size() == 1) {
      return page(0).columns[column].gather(positions);
    }
    List<Column> parts = new ArrayList<>();
    int[] places = new int[positions.length];
    Ints rows = new Ints();
    int count = 0;
    for (int at = 0; at < positions.length; ) {
      if (positions[at] < 0) {
        places[at++] = -1;
        continue;
      }
      Page page = page(positions[at]);
      rows.clear();
      for (;
          at < positions.length
              && (positions[at] < 0
                  || (positions[at] >= page.extent.from && positions[at] < page.extent.to));
          at++) {
        places[at] = positions[at] < 0 ? -1 : count++;
        if (positions[at] >= 0) {
          rows.add(positions[at] - page.extent.from);
        }
      }
      parts.add(page.columns[column].gather(rows.toArray()));
    }
    return Columns.concat(parts).gather(places);
  }

  /** How many positions before this one, which may be the end, have a value in a column. */
  int valuesBefore(int column, int position) {
    if (position == size || valueCounts[column] == size) {
      return position == size ? valueCounts[column] : position;
    }
    Page page = page(position);
    return page.extent.valuesBefore[column]
        + page.presentBefore(column, position - page.extent.from);
  }

  /** The position with a value in a column that so many others with one precede. */
  int positionOfValue(int column, int before) {
    int number =
        new IndexRange(0, extents.size())
                .firstWhere(each -> extents.get(each).valuesBefore[column] > before)
            - 1;
    Extent extent = extents.get(number);
    return extent.from + page(extent.from).present(column)[before - extent.valuesBefore[column]];
  }

  /**
   * Compares the first key of the window's order at a position with a column's value at another.
   */
  int compareKey(int position, int column, int other) {
    Page keys = page(position);
    Page limits = page(other);
    return Objects.requireNonNull(ordering)
        .compareKey(
            0,
            keys.columns[partitionKeys],
            position - keys.extent.from,
            limits.columns[column],
            other - limits.extent.from);
  }

  /** Where a position's partition starts. */
  int start(int position) {
    Page page = page(position);
    return page.partitions.starts[page.partitions.numbers[position - page.extent.from]];
  }

  int end(int position) {
    Page page = page(position);
    return page.partitions.starts[page.partitions.numbers[position - page.extent.from] + 1];
  }

  int length(int position) {
    return end(position) - start(position);
  }

  /** Another position, moved no further than to the ends of this one's partition. */
  int clamp(int position, long other) {
    return (int) Math.max(start(position), Math.min(end(position), other));
  }

  /** The number of its run of peers, which are the rows that tie. */
  int peers(int position) {
    Page page = page(position);
    return page.extent.firstPeers + page.peers.numbers[position - page.extent.from];
  }

  int firstPeer(int position) {
    Page page = page(position);
    return page.peers.starts[page.peers.numbers[position - page.extent.from]];
  }

  int endOfPeers(int position) {
    Page page = page(position);
    return page.peers.starts[page.peers.numbers[position - page.extent.from] + 1];
  }

  @Override
  public void close() {
    cached.clear();
    current = null;
    distinct.clear();
    file.close();
  }
}
