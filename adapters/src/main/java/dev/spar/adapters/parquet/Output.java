package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.job.Job;
import dev.spar.core.job.Transfers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** The growing end of a file that is being written, and a way to read back what is in it. */
public final class Output {
  private final DataFile file;
  private final FileChannel channel;
  private long position;

  /** The channel stays the caller's to close. */
  public Output(DataFile file, FileChannel channel, long position) {
    this.file = file;
    this.channel = channel;
    this.position = position;
  }

  public long position() {
    return position;
  }

  public Job job() {
    return file.job();
  }

  /** Not to be closed. */
  public FileBytes written() {
    return new FileBytes(file, channel);
  }

  public void write(byte[] bytes) {
    write(bytes, bytes.length);
  }

  void write(byte[] bytes, int length) {
    writeAt(position, ByteBuffer.wrap(bytes, 0, length));
    position += length;
  }

  public void writeAt(long start, ByteBuffer bytes) {
    try {
      Transfers.write(channel, start, bytes);
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  /** Copies a row group of another file as it is. */
  public RowGroup copy(RowGroup group, FileBytes source) {
    RowGroup copy = group.deepCopy();
    for (ColumnChunk chunk : copy.getColumns()) {
      ColumnMetaData meta = chunk.getMeta_data();
      long start = Chunk.startOf(meta);
      if (meta.isSetDictionary_page_offset()) {
        meta.setDictionary_page_offset(position);
      }
      meta.setData_page_offset(meta.getData_page_offset() - start + position);
      write(source.read(start, meta.getTotal_compressed_size()));
    }
    return copy;
  }
}
