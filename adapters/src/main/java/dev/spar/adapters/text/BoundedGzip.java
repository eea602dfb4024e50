package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Expands a gzip file, unless it grows out of all proportion to its size. Java's own reader will
 * not do: it takes a damaged member after the first for the file's end.
 */
final class BoundedGzip extends FilterInputStream {
  private static final long ALWAYS_ALLOWED = 256 << 20;
  private static final int USUAL_RATIO = 200;

  private final GzipCompressorInputStream gzip;
  private final DataFile file;
  private final long ratio;

  private BoundedGzip(GzipCompressorInputStream gzip, DataFile file) {
    super(gzip);
    this.gzip = gzip;
    this.file = file;
    ratio = file.job().settings().size("spl.maxGzipRatio", USUAL_RATIO);
  }

  static InputStream open(DataFile file) throws IOException {
    InputStream stored = file.open();
    try {
      return new BoundedGzip(
          GzipCompressorInputStream.builder()
              .setInputStream(new BufferedInputStream(stored, 1 << 16))
              .setDecompressConcatenated(true)
              .get(),
          file);
    } catch (IOException e) {
      stored.close();
      throw new IOException("it is not a gzip file", e);
    }
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    int count;
    try {
      count = super.read(into, from, length);
    } catch (EOFException e) {
      throw new IOException("it is cut short", e);
    }
    long expanded = gzip.getUncompressedCount();
    if (expanded > ALWAYS_ALLOWED && expanded / ratio > gzip.getCompressedCount()) {
      throw new SplException(
              ErrorCode.LIMIT, file.name() + " expands to more than " + ratio + " times its size")
          .hint("If that is as it should be, raise spl.maxGzipRatio.");
    }
    return count;
  }
}
