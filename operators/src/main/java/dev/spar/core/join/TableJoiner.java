package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.ExternalSort;
import dev.spar.core.sort.KeyedRange;
import dev.spar.core.sort.Ordering;
import dev.spar.core.spill.ColumnBuffer;
import dev.spar.core.spill.HashPartitions;
import dev.spar.core.spill.MemoryShare;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link TableJoin}. If the indexed rows do not fit in memory, both inputs are partitioned
 * by key. A partition that still does not fit, as when one key is common or there is no key, is
 * indexed a chunk at a time. The rows are numbered, and sorting by that restores their order.
 */
final class TableJoiner implements AutoCloseable {
  private static final int INDEX_BYTES_A_ROW = 40;

  /** Numbers the indexed rows after all streamed ones. */
  private static final long FIRST_INDEXED = 1L << 62;

  private final TableJoin join;
  private final Execution run;
  private final Input streamed;
  private final Input indexed;
  private final MemoryShare memory;
  private @Nullable ExternalSort results;

  TableJoiner(TableJoin join, Operator streamed, Operator indexed, Execution run) {
    this.join = join;
    this.run = run;
    this.streamed = new Input(streamed, join.streamedValues(), join.streamed().fields(), 0);
    this.indexed = new Input(indexed, join.indexedValues(), join.indexed().fields(), FIRST_INDEXED);
    memory = new MemoryShare(run.job());
  }

  /**
   * One side. Its rows are held and spilled as columns: its values, its fields, and in a file their
   * numbers.
   */
  private final class Input implements AutoCloseable {
    private final Operator source;
    private final List<MemberExpr> values;
    private final Shape fields;
    private @Nullable HashPartitions file;
    private long number;

    Input(Operator source, List<MemberExpr> values, Shape fields, long firstNumber) {
      this.source = Operators.withWhole(Operators.of(source::next, source::close), source::whole);
      this.values = values;
      this.fields = fields;
      number = firstNumber;
    }

    int width() {
      return values.size() + fields.size();
    }

    Pull<Block> blocks(Operator batches) {
      return run.read(
          batches,
          batch -> {
            Column[] columns = Arrays.copyOf(Loops.values(batch, values), width());
            System.arraycopy(
                Columns.fields(batch.column(), fields), 0, columns, values.size(), fields.size());
            Store store = batch.members().column().store();
            for (int i = 0; store != null && i < values.size(); i++) {
              int field = values.get(i).fieldIn(store.shape());
              for (int copy = 0; field >= 0 && copy < fields.size(); copy++) {
                if (store.shape().indexOf(fields.name(copy)) == field
                    && fields.indexOf(fields.name(copy)) == copy) {
                  columns[i] =
                      columns[values.size() + copy].share(); // A key that is a field is held once.
                }
              }
            }
            return new Block(columns, batch.size());
          });
    }

    HashPartitions file() {
      file = file != null ? file : new HashPartitions(width() + 1, join.keys().size(), 0, run);
      return file;
    }

    void spill(Column[] columns, int size) {
      Column[] numbered = Arrays.copyOf(columns, width() + 1);
      numbered[width()] = Seq.counting(number, size, 1).column();
      number += size;
      file().add(numbered);
    }

    void spillAll(Pull<Block> blocks) {
      for (Block block = blocks.next(); block != null; block = blocks.next()) {
        spill(block.columns, block.size);
      }
    }

    Column membersOf(Column[] columns, int size) {
      return run.table(fields, Arrays.copyOfRange(columns, values.size(), width()), size).column();
    }

    @Override
    public void close() {
      try (source) {
        if (file != null) {
          file.close();
        }
      }
    }
  }

  private record Block(Column[] columns, int size) {}

  Operator start() {
    try {
      JoinTable table = load();
      return table != null ? streamPast(table) : joinPartitions();
    } catch (RuntimeException failure) {
      close(); // The script may catch the error and run on for long.
      throw failure;
    }
  }

  /** All the indexed rows; null if they have gone to a file. */
  private @Nullable JoinTable load() {
    Seq whole = indexed.source.whole();
    if (whole != null && memory.fits((long) INDEX_BYTES_A_ROW * whole.size())) {
      Materializer.handOver(whole.column(), run, null);
      boolean usual =
          join.ranges().isEmpty() && join.keys().stream().allMatch(TableJoin.Key::codesMatch);
      return usual
          ? new JoinTable(
              join, whole.column().share(), new Column[0], KeyIndex.of(whole, indexed.values), run)
          : new JoinTable(
              join, whole.column().share(), Loops.values(whole, indexed.values), null, run);
    }
    ColumnBuffer held = new ColumnBuffer(indexed.width(), run);
    try (Pull<Block> blocks =
        indexed.blocks(whole == null ? indexed.source : Operators.scan(whole, run.batchRows()))) {
      for (Block block = blocks.next(); block != null; block = blocks.next()) {
        held.add(block.columns, block.size);
        if (!memory.fits(bytesToIndex(held))) {
          held.drainInto(indexed::spill);
          memory.close();
          indexed.spillAll(blocks);
          return null;
        }
      }
    }
    memory.fits(bytesToIndex(held) - held.bytes());
    int size = held.rows();
    return tableOf(held.drain(), size);
  }

  /** The parts, their copy in one piece, and the indexes. */
  private long bytesToIndex(ColumnBuffer rows) {
    return 2 * rows.bytes() + (long) INDEX_BYTES_A_ROW * (1 + join.ranges().size()) * rows.rows();
  }

  private JoinTable tableOf(Column[] columns, int size) {
    return new JoinTable(join, indexed.membersOf(columns, size), columns, null, run);
  }

  private Operator streamPast(JoinTable table) {
    Function<Batch, JoinTable.Probe> probe =
        batch -> table.probe(batch.column(), Loops.values(batch, streamed.values));
    Operator pairs =
        table.givesFew()
            ? Operators.map(streamed.source, batch -> probe.apply(batch).result())
            : inPieces(run.read(streamed.source, probe));
    if (!join.kind().keepsUnmatchedIndexed()) {
      return pairs;
    }
    return RowNumbers.followedBy(
        run.read(pairs),
        () -> {
          int[] rows = table.unmatched();
          return List.of(table.records(Column.nulls(rows.length), rows));
        });
  }

  /** Cuts each batch so that no task makes many more pairs than a batch would hold. */
  private static Operator inPieces(Pull<JoinTable.Probe> probes) {
    return new Operator() {
      private JoinTable.@Nullable Probe current;
      private int position;

      @Override
      public @Nullable Task next() {
        while (current == null || position == current.size()) {
          current = probes.next();
          position = 0;
          if (current == null) {
            return null;
          }
        }
        JoinTable.Probe probe = current;
        JoinTable.Piece piece = probe.piece(position);
        position = piece.to();
        return () -> probe.result(piece);
      }

      @Override
      public void close() {
        current = null;
        probes.close();
      }
    };
  }

  private Operator joinPartitions() {
    try (Pull<Block> blocks = streamed.blocks(streamed.source)) {
      streamed.spillAll(blocks);
    }
    ExternalSort sort = new ExternalSort(Ordering.ASCENDING, null, run);
    results = sort;
    long chunkBytes = run.job().memory().limit() / 2;
    while (!memory.fits(chunkBytes)) {
      chunkBytes /= 2;
    }
    for (int partition = 0; partition < HashPartitions.COUNT; partition++) {
      joinPartition(partition, chunkBytes, sort);
    }
    memory.close();
    streamed.close();
    indexed.close();
    return sort;
  }

  private void joinPartition(int partition, long chunkBytes, ExternalSort sort) {
    Iterator<Column[]> rest = indexed.file().read(partition);
    List<BitSet> matchedOfBlock = new ArrayList<>();
    do {
      ColumnBuffer chunk = new ColumnBuffer(indexed.width() + 1, run);
      while (rest.hasNext()
          && (chunk.rows() < run.batchRows() || bytesToIndex(chunk) < chunkBytes)) {
        Column[] block = rest.next();
        chunk.add(block, block[0].size());
      }
      Column[] columns = chunk.drain();
      JoinTable table = tableOf(columns, columns[0].size());
      Iterator<Column[]> blocks = streamed.file().read(partition);
      for (int block = 0; blocks.hasNext(); block++) {
        if (block == matchedOfBlock.size()) {
          matchedOfBlock.add(new BitSet());
        }
        joinBlock(blocks.next(), table, matchedOfBlock.get(block), !rest.hasNext(), sort);
      }
      int[] rows = table.unmatched();
      give(
          table.records(Column.nulls(rows.length), rows),
          columns[indexed.width()].gather(rows),
          sort);
    } while (rest.hasNext());
  }

  /**
   * @param matched the block's rows that have had a match in any chunk so far
   */
  private void joinBlock(
      Column[] block, JoinTable table, BitSet matched, boolean lastChunk, ExternalSort sort) {
    run.job().checkCancelled();
    Column numbers = block[streamed.width()];
    JoinTable.Probe probe = table.probe(streamed.membersOf(block, numbers.size()), block);
    if (join.kind().filters()) {
      Arrays.stream(RowNumbers.where(probe.anyMatch(), true)).forEach(matched::set);
    }
    for (int from = 0; !join.kind().filters() && from < probe.size(); ) {
      JoinTable.Piece piece = probe.piece(from);
      Pairs pairs = probe.matches(piece);
      Arrays.stream(pairs.places()).forEach(matched::set);
      give(probe.recordsOf(pairs), numbers.gather(pairs.places()), sort);
      from = piece.to();
    }
    boolean semi = join.kind() == TableJoin.Kind.SEMI;
    if (lastChunk && (semi || join.kind().keepsUnmatchedStreamed())) {
      int[] places =
          IntStream.range(0, probe.size()).filter(place -> matched.get(place) == semi).toArray();
      give(
          probe.recordsOf(new Pairs(places, RowNumbers.unmatched(places.length))),
          numbers.gather(places),
          sort);
    }
  }

  private static void give(Batch records, Column numbers, ExternalSort sort) {
    sort.add(new KeyedRange(records.column(), new Column[] {numbers}));
  }

  @Override
  public void close() {
    try (memory;
        streamed;
        indexed) {
      if (results != null) {
        results.close();
      }
    }
  }
}
