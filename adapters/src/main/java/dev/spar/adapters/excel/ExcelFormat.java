package dev.spar.adapters.excel;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.util.List;

/** Workbooks for {@code T} and for SQL on files. */
public final class ExcelFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("xlsx", "xls", "xlsm");
  }

  @Override
  public Source source(DataFile file, Read read) {
    return SheetSource.of(file, null, Region.whole(read.part()))
        .asTable(read.titles(), read.fields())
        .cleaned();
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    return new SheetSink(write.part(), write.titles(), write.appends(), false)
        .toFile(file, SheetSink.isLegacy(file), null);
  }
}
