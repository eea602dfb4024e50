package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file's text as UTF-8 without a byte-order mark, which many threads may read at any place. */
public abstract sealed class TextBytes implements AutoCloseable permits StoredBytes, DecodedBytes {
  final DataFile file;

  /** See {@link DataFile#version}. */
  final @Nullable Object version;

  private volatile boolean closed;

  TextBytes(DataFile file, @Nullable Object version) {
    this.file = file;
    this.version = version;
  }

  public static TextBytes open(DataFile file) {
    try {
      Path path = file.isLocal() ? file.readable() : null;
      Object version = path == null ? null : DataFile.version(path);
      TextBytes stored =
          path != null && !file.isCompressed() && Files.isRegularFile(path)
              ? StoredBytes.tryOpen(file, path, version)
              : null;
      TextBytes bytes = stored != null ? stored : new DecodedBytes(file, version);
      file.job().own(bytes);
      return bytes;
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  /** The lesser of a position and the length of the text, which is found only as far as needed. */
  public abstract long clamp(long position);

  /** Fills a range of the array from a position. The text must reach that far. */
  public abstract void read(long position, byte[] into, int from, int to);

  abstract void release() throws IOException;

  public final long size() {
    return clamp(Long.MAX_VALUE);
  }

  /** For messages: the file and the physical line of a position. It reads all that precedes. */
  public final String place(long position) {
    return file.name() + ", line " + line(position);
  }

  final long line(long position) {
    byte[] block = new byte[1 << 16];
    long line = 1;
    byte previous = 0;
    for (long at = 0; at < position; at += block.length) {
      int count = (int) Math.min(block.length, position - at);
      read(at, block, 0, count);
      for (int i = 0; i < count; i++) {
        line += block[i] == '\r' || (block[i] == '\n' && previous != '\r') ? 1 : 0;
        previous = block[i];
      }
    }
    return line;
  }

  final boolean isClosed() {
    return closed;
  }

  @Override
  public final void close() {
    closed = true;
    file.job().disown(this);
    try {
      release();
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }
}
