package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;

/**
 * Writes rows as row groups, encoding their fields on every core. If later rows widen the type of a
 * field, its earlier chunks are read back and written again at the end.
 */
public final class TableWriter {

  private static final long GROUP_BYTES = 64 << 20;

  /** A row group, and the type under which it was encoded. */
  private record Written(RowGroup group, ColumnType type) {}

  private final Output out;
  private final Compression compression;
  private final long groupBytes;
  private final List<Written> written = new ArrayList<>();
  private final List<ColumnarRows> pending = new ArrayList<>();
  private final ColumnType stored;
  private ColumnType settled;
  private ColumnType declared;
  private ColumnType type;
  private int pendingRows;
  private long pendingBytes;

  public TableWriter(Output out, ColumnType type, Compression compression) {
    this.out = out;
    this.type = type.inMicroseconds();
    stored = type;
    settled = type;
    declared = type;
    this.compression = compression;
    groupBytes = Math.min(GROUP_BYTES, Math.max(1 << 20, out.job().memory().limit() / 8));
  }

  /** The type of all the rows written so far. */
  public ColumnType type() {
    return type;
  }

  /** Notes the types that columns were made for, which count if a field has nothing but nulls. */
  void declare(ColumnarRows rows) {
    declared = declared.declaredBy(rows);
  }

  /** Says that the rows so far were stored before, so that their datetimes keep their kind. */
  void settle() {
    endGroup();
    settled = type;
  }

  public void add(ColumnarRows rows) {
    for (int from = 0; from < rows.size(); ) {
      int to =
          Math.min(
              rows.size(),
              from + Math.min(Thresholds.PAGE_ROWS, Thresholds.ROW_GROUP_ROWS - pendingRows));
      ColumnarRows part = rows.slice(from, to);
      pending.add(part);
      pendingRows += part.size();
      pendingBytes += part.bytes();
      if (pendingRows == Thresholds.ROW_GROUP_ROWS || pendingBytes >= groupBytes) {
        endGroup();
      }
      from = to;
    }
  }

  /** Adds a row group that is already in the file, where it was written with an earlier type. */
  public void keep(RowGroup group, ColumnType itsType) {
    endGroup();
    written.add(new Written(group, itsType));
  }

  /** Ends the row group that is being filled, and returns how many there are. */
  public int endGroup() {
    if (pendingRows > 0) {
      ColumnarRows rows = ColumnarRows.concat(pending);
      pending.clear();
      pendingRows = 0;
      pendingBytes = 0;
      type = type.widened(rows).keepingWallClocksOf(settled);
      type.requireIntegersOf(stored);
      List<ColumnChunk> chunks = new ArrayList<>();
      encode(rows, Ints.range(0, rows.width())).forEach(chunks::addAll);
      written.add(new Written(group(chunks, rows.size()), type));
    }
    return written.size();
  }

  public ParquetTable finish() {
    endGroup();
    type = type.orElse(declared);
    return ParquetTable.of(type, written.stream().map(this::withFinalType).toList());
  }

  /** The chunks of each field, given the fields' places in the table. */
  private List<List<ColumnChunk>> encode(ColumnarRows rows, int[] fields) {
    List<List<ChunkWriter>> writers = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      writers.add(new ArrayList<>());
    }
    out.job().inParallel(fields.length, i -> encode(rows.column(i), fields[i], writers.get(i)));
    return writers.stream()
        .map(field -> field.stream().map(writer -> writer.writeTo(out)).toList())
        .toList();
  }

  private void encode(Column values, int field, List<ChunkWriter> into) {
    String name = type.shape().name(field);
    for (var shred : Shredder.shred(name, type.parts().get(field), values, out.job().zone())) {
      ChunkWriter writer = new ChunkWriter(shred, compression);
      try {
        writer.encode();
      } catch (IOException e) {
        throw out.written().file().cannotWrite(e);
      }
      into.add(writer);
    }
  }

  private RowGroup withFinalType(Written old) {
    List<ColumnType> oldTypes = old.type.parts();
    int[] stale =
        IntStream.range(0, oldTypes.size())
            .filter(i -> !oldTypes.get(i).equals(type.parts().get(i)))
            .filter(i -> !oldTypes.get(i).isStoredLike(type.parts().get(i)))
            .toArray();
    if (stale.length == 0) {
      return old.group;
    }
    ColumnarRows rows =
        ParquetTable.of(old.type, List.of(old.group))
            .load(out.written(), stale, Narrowing.NONE, out.job());
    List<List<ColumnChunk>> fresh = encode(rows, stale);
    List<ColumnChunk> chunks = new ArrayList<>();
    int leaf = 0;
    for (int field = 0; field < oldTypes.size(); field++) {
      int at = Arrays.binarySearch(stale, field);
      int end = leaf + oldTypes.get(field).leaves();
      chunks.addAll(at >= 0 ? fresh.get(at) : old.group.getColumns().subList(leaf, end));
      leaf = end;
    }
    return group(chunks, rows.size());
  }

  private static RowGroup group(List<ColumnChunk> chunks, int rows) {
    long bytes =
        chunks.stream().mapToLong(c -> c.getMeta_data().getTotal_uncompressed_size()).sum();
    return new RowGroup(chunks, bytes, rows);
  }
}
