package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Transfers;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A local UTF-8 file, read where it lies, up to the length that it had when it was opened. */
final class StoredBytes extends TextBytes {
  private final FileChannel channel;
  private final int markLength;
  private final long size;

  /** The start of the file, mark and all, which finding the table reads many times. */
  private final byte[] head;

  private StoredBytes(
      DataFile file,
      @Nullable Object version,
      FileChannel channel,
      byte[] head,
      int markLength,
      long size) {
    super(file, version);
    this.head = head;
    this.channel = channel;
    this.markLength = markLength;
    this.size = size;
  }

  /** Null if the file must be decoded or streamed. */
  static @Nullable StoredBytes tryOpen(DataFile file, Path path, @Nullable Object version)
      throws IOException {
    FileChannel channel = Disk.of(file.job()).open(path);
    StoredBytes opened = null;
    try {
      long size = DataFile.wholeLength(path, channel);
      byte[] head = new byte[(int) Math.min(size, Thresholds.TEXT_BLOCK_BYTES)];
      Transfers.read(channel, 0, ByteBuffer.wrap(head));
      Encodings.Start start = Encodings.start(head, file.charset());
      if (size > 0 && start.charset().equals(UTF_8)) {
        opened =
            new StoredBytes(
                file, version, channel, head, start.markLength(), size - start.markLength());
      }
      return opened;
    } finally {
      if (opened == null) {
        channel.close();
      }
    }
  }

  @Override
  public long clamp(long position) {
    return Math.min(position, size);
  }

  @Override
  public void read(long position, byte[] into, int from, int to) {
    if (markLength + position + (to - from) <= head.length) {
      System.arraycopy(head, markLength + (int) position, into, from, to - from);
      return;
    }
    try {
      Transfers.read(channel, markLength + position, ByteBuffer.wrap(into, from, to - from));
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  @Override
  void release() throws IOException {
    channel.close();
  }
}
