package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Expands a gzip file, unless it grows out of all proportion to its size. */
final class BoundedGzip extends GZIPInputStream {
  private static final long ALWAYS_ALLOWED = 256 << 20;
  private static final int USUAL_RATIO = 200;

  private final DataFile file;
  private final long ratio;
  private long stored;
  private long expanded;

  BoundedGzip(InputStream in, DataFile file) throws IOException {
    super(in, 1 << 16);
    this.file = file;
    ratio = file.job().settings().size("spl.maxGzipRatio", USUAL_RATIO);
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    stored += len;
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    int count = super.read(into, from, length);
    expanded += Math.max(0, count);
    if (expanded > ALWAYS_ALLOWED && expanded / ratio > stored) {
      throw new SplException(
              ErrorCode.LIMIT, file.name() + " expands to more than " + ratio + " times its size")
          .hint("If that is as it should be, raise spl.maxGzipRatio.");
    }
    return count;
  }
}
