package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.WriterLock;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Sink;
import java.io.IOException;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Writes a stream as a Parquet file. Appending writes the old rows again, and then the new. */
record ParquetSink(DataFile file, boolean appends) implements Sink {
  @Override
  public void write(Operator rows, Execution run) {
    try (WriterLock lock = appends ? WriterLock.acquire(file) : null;
        AtomicWrite write = lock == null ? AtomicWrite.replacing(file) : lock.replacing(file)) {
      Output out = new Output(file, write.channel(), 0);
      out.write(ParquetTable.magic());
      TableWriter writer = null;
      if (lock != null && file.estimatedBytes() > 0) {
        writer = copyOldRows(out, run);
      }
      writer = copy(rows, writer, out, run);
      if (writer == null) {
        writer = writer(ColumnarRows.PLAIN_VALUES, out);
      }
      byte[] footer = writer.finish().footer();
      out.write(footer);
      out.write(ParquetTable.trailer(footer.length));
      write.commit();
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  /** Another program's file may hold what Spar's values do not, such as nanoseconds. */
  private @Nullable TableWriter copyOldRows(Output out, Execution run) {
    try (FileBytes old = FileBytes.open(file)) {
      ParquetTable table = ParquetTable.read(old);
      if (!table.isWrittenHere()) {
        throw new SplException(
                ErrorCode.UNSUPPORTED,
                "cannot append to " + file.name() + ", which another program wrote")
            .hint("Export its rows and the new ones to another file.");
      }
      if (table.rows() == 0 && table.shape().hasSameNames(ColumnarRows.PLAIN_VALUES)) {
        return null;
      }
      int[] all = Ints.range(0, table.shape().size());
      TableWriter writer = writer(table.shape(), out);
      copy(table.scan(old, all, table.shape(), Narrowing.NONE, run), writer, out, run);
      writer.settle();
      return writer;
    }
  }

  private @Nullable TableWriter copy(
      Operator rows, @Nullable TableWriter begun, Output out, Execution run) {
    TableWriter writer = begun;
    try (Pull<Batch> batches = run.read(rows)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        Shape shape = ColumnarRows.shapeOf(batch);
        if (shape != null) {
          writer = writer == null ? writer(shape, out) : writer;
          ColumnarRows columns = ColumnarRows.under(batch.column(), writer.type().shape());
          writer.declare(columns);
          writer.add(columns);
        }
      }
    }
    return writer;
  }

  private TableWriter writer(Shape shape, Output out) {
    String codec = file.job().settings().get("spl.parquetCodec");
    CompressionCodec chosen = codec == null ? CompressionCodec.SNAPPY : Codecs.named(codec);
    return new TableWriter(out, ColumnType.unknown(shape), new Compression(chosen, chosen));
  }
}
