package dev.spar.adapters.binary;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growable array of bytes, for one thread. */
public final class ByteOutput extends OutputStream {
  private byte[] bytes;
  private int size;

  public ByteOutput(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** It may be longer than {@link #size}, and is replaced as it grows. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Adds bytes for the caller to fill in, and returns where they start. */
  public int extend(long count) {
    long end = size + count;
    if (end > bytes.length) {
      if (end > 1 << 30) {
        throw new SplException(ErrorCode.LIMIT, "the values are too large to write in one piece");
      }
      bytes = Arrays.copyOf(bytes, (int) Math.max(end, Math.min(1 << 30, 2L * bytes.length)));
    }
    int start = size;
    size = (int) end;
    return start;
  }

  @Override
  public void write(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  @Override
  public void write(byte[] values) {
    write(values, 0, values.length);
  }

  @Override
  public void write(byte[] values, int from, int length) {
    int at = extend(length);
    System.arraycopy(values, from, bytes, at, length);
  }

  public void writeBigEndian(long value, int width) {
    int at = extend(width);
    for (int i = 0; i < width; i++) {
      bytes[at + i] = (byte) (value >>> (8 * (width - 1 - i)));
    }
  }

  public void writeLittleEndian(long value, int width) {
    int at = extend(width);
    for (int i = 0; i < width; i++) {
      bytes[at + i] = (byte) (value >>> (8 * i));
    }
  }
}
