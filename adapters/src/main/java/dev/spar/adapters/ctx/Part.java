package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.parquet.ColumnType;
import dev.spar.adapters.parquet.Compression;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.adapters.parquet.Output;
import dev.spar.adapters.parquet.ParquetTable;
import dev.spar.adapters.parquet.TableWriter;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.RowGroup;

/** Rows that are stored as Parquet row groups, with the type that further rows must fit. */
record Part(ColumnType type, ParquetTable data) {
  /** Numbers are read faster than they could be expanded, and dictionaries shrink most of them. */
  private static final Compression COMPRESSION =
      new Compression(CompressionCodec.LZ4_RAW, CompressionCodec.UNCOMPRESSED);

  Part(ColumnType type, List<RowGroup> groups) {
    this(type, ParquetTable.of(type, groups));
  }

  static TableWriter writer(Output out, ColumnType type) {
    return new TableWriter(out, type, COMPRESSION);
  }

  static Part finish(TableWriter writer) {
    ParquetTable data = writer.finish();
    return new Part(writer.type(), data);
  }

  Shape shape() {
    return data.shape();
  }

  List<RowGroup> groups() {
    return data.groups();
  }

  int[] positions(List<String> names) {
    return names.stream().mapToInt(shape()::require).toArray();
  }

  Operator scan(FileBytes file, Shape fields, Narrowing narrowing, Execution run) {
    return data.scan(file, positions(fields.names()), fields, narrowing, run);
  }

  ColumnarRows load(FileBytes file) {
    return data.load(file, Ints.range(0, shape().size()), Narrowing.NONE, file.file().job());
  }

  long storedBytes() {
    return groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
        .sum();
  }
}
