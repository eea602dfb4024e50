package dev.spar.adapters.parquet;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.adapters.file.TableFormat;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.util.List;

/** Parquet files for {@code T}, {@code import}, {@code cursor} and {@code export}. */
public final class ParquetFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  @Override
  public boolean replacesText() {
    return true;
  }

  @Override
  public boolean storesPlainValues() {
    return true;
  }

  @Override
  public boolean typesColumns() {
    return true;
  }

  @Override
  public Source source(DataFile file, Read read) {
    return new ParquetSource(
        new ParquetFile(file), read.fields(), Narrowing.toSegment(read.segment(), read.segments()));
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    return new FieldUnion(new ParquetSink(file, write.appends()));
  }
}
