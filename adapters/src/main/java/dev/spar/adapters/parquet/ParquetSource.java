package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.Divisible;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.FieldName;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.Leaders;
import dev.spar.core.source.ScanFilter;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. */
record ParquetSource(
    ParquetFile file,
    List<FieldName> listed,
    @Nullable List<String> kept,
    Narrowing narrowing,
    @Nullable Leaders leaders)
    implements Divisible {
  ParquetSource(ParquetFile file, List<FieldName> listed, Narrowing narrowing) {
    this(file, listed, null, narrowing, null);
  }

  private ParquetSource with(Narrowing narrower) {
    return new ParquetSource(file, listed, kept, narrower, null);
  }

  @Override
  public int mostSplits() {
    return narrowing.segments() == 1 && file.data().storage() != null ? Integer.MAX_VALUE : 0;
  }

  @Override
  public List<DataFile> files(int split, int count) {
    return List.of(file.data());
  }

  @Override
  public Source split(int split, int count, List<Object> surveys) {
    return with(narrowing.inSegment(split + 1, count));
  }

  @Override
  public Operator scan(Execution run) {
    return FileBytes.scan(
        file.data(),
        bytes -> {
          ParquetTable table = file.table(bytes);
          int[] fields = FieldChoice.positions(listed, kept, table.shape());
          Shape shape = Shape.of(FieldChoice.names(fields, table.shape()));
          KeyRange first =
              leaders != null
                      && table.field(table.shape().require(leaders.field()))
                          instanceof Node.Leaf leaf
                  ? LeaderRange.of(leaders, leaf, table.groups())
                  : null;
          return table.scan(
              bytes,
              fields,
              shape,
              first == null ? narrowing : narrowing.within(List.of(first)),
              run);
        });
  }

  @Override
  public String describe() {
    return "parquet "
        + file.data().name()
        + FieldChoice.describe(listed, kept)
        + narrowing
        + (leaders == null ? "" : ", skipping by " + leaders.field());
  }

  @Override
  public long estimatedRows() {
    return file.estimatedRows() / narrowing.segments();
  }

  @Override
  public Map<String, FieldStatistics> statistics() {
    // Choosing the fields has just read the footer.
    ParquetTable table = kept != null ? file.lastTable() : file.tableAtHand();
    return table == null ? Map.of() : table.statistics(file.data().job().zone());
  }

  @Override
  public List<String> fields() {
    if (kept != null) {
      return kept;
    }
    Shape stored = file.table().shape();
    return FieldChoice.names(FieldChoice.positions(listed, stored), stored);
  }

  @Override
  public Source withFields(List<String> names) {
    return new ParquetSource(file, listed, List.copyOf(names), narrowing, leaders);
  }

  @Override
  public Source within(KeyRange range) {
    return with(narrowing.within(List.of(range)));
  }

  @Override
  public Source leading(Leaders wanted) {
    return narrowing.equals(Narrowing.NONE)
        ? new ParquetSource(file, listed, kept, narrowing, wanted)
        : this;
  }

  @Override
  public boolean canFilter() {
    return narrowing.scanFilter() == null;
  }

  @Override
  public Source withFilter(ScanFilter scanFilter) {
    return with(narrowing.withFilter(scanFilter));
  }
}
