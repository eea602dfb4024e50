package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/** Rewrites the delta and split encodings as PLAIN, so that each type is decoded in one place. */
final class RareEncodings {
  private static final int LARGEST_DELTA_BLOCK = 1 << 16;

  private RareEncodings() {}

  /**
   * @param width the bytes of each value, or 0 if each has its own length
   */
  static ByteBuffer toPlain(Encoding encoding, ByteBuffer in, int count, int width, FileBytes file)
      throws IOException {
    ByteOutput out = new ByteOutput(file.allowed((long) count * width));
    switch (encoding) {
      case DELTA_BINARY_PACKED -> {
        for (long value : deltas(in, count)) {
          out.writeLittleEndian(value, width);
        }
      }
      case DELTA_LENGTH_BYTE_ARRAY -> join(new long[count], in, width, out, file);
      case DELTA_BYTE_ARRAY -> join(deltas(in, count), in, width, out, file);
      case BYTE_STREAM_SPLIT -> {
        for (int i = 0; i < count; i++) {
          for (int part = 0; part < width; part++) {
            out.write(in.get(in.position() + part * count + i));
          }
        }
      }
      default ->
          throw new SplException(
              ErrorCode.UNSUPPORTED, file.file().name() + " uses the encoding " + encoding);
    }
    return ByteBuffer.wrap(out.array(), 0, out.size()).order(LITTLE_ENDIAN);
  }

  /** Each value is a prefix of the one before it, and then a suffix. */
  private static void join(
      long[] prefixes, ByteBuffer in, int width, ByteOutput out, FileBytes file)
      throws IOException {
    long[] suffixes = deltas(in, prefixes.length);
    int previous = 0;
    for (int i = 0; i < prefixes.length; i++) {
      int prefix = Objects.checkIndex((int) prefixes[i], out.size() - previous + 1);
      int suffix = Objects.checkIndex((int) suffixes[i], in.remaining() + 1);
      if (width == 0) {
        out.writeLittleEndian((long) prefix + suffix, 4);
      }
      file.allowed((long) out.size() + prefix + suffix);
      int at = out.extend((long) prefix + suffix);
      System.arraycopy(out.array(), previous, out.array(), at, prefix);
      in.get(out.array(), at + prefix, suffix);
      previous = at;
    }
  }

  private static long[] deltas(ByteBuffer in, int count) throws IOException {
    // The library allocates whatever the header asks for, so that is checked first.
    ByteBuffer header = in.duplicate();
    long block = Objects.checkIndex(RleBitPacked.readVarint(header), LARGEST_DELTA_BLOCK + 1L);
    Objects.checkIndex(RleBitPacked.readVarint(header), block + 1);
    Objects.checkIndex(RleBitPacked.readVarint(header), count + 1L);
    ByteBufferInputStream stream = ByteBufferInputStream.wrap(in.slice());
    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(count, stream);
    in.position(in.position() + (int) stream.position());
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = reader.readLong();
    }
    return values;
  }
}
