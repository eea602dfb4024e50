package dev.spar.adapters.btx;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.util.List;

/** {@code .btx} files for {@code T}. */
public final class BtxFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("btx");
  }

  @Override
  public Source source(DataFile file, Read read) {
    return BtxSource.of(file, read.fields(), read.segment(), read.segments());
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    return BtxSink.of(file, write.appends(), BtxWriter.Blocks.IF_LARGE);
  }
}
