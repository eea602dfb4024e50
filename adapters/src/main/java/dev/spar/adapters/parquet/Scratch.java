package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.FileBytes;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A buffer for each thread of one scan, so that reading a page makes no garbage. */
final class Scratch {
  private static final int LARGEST_KEPT = 2 << 20;

  private final Map<Thread, byte[]> buffers = new ConcurrentHashMap<>();
  private final Map<Thread, int[]> codes = new ConcurrentHashMap<>();

  /** Room for so many numbers, which is good until this thread asks again. */
  int[] codes(int count) {
    return count > LARGEST_KEPT / Integer.BYTES
        ? new int[count]
        : codes.compute(
            Thread.currentThread(),
            (thread, kept) -> kept != null && kept.length >= count ? kept : new int[count]);
  }

  /** The bytes are good until this thread reads again. */
  ByteBuffer read(FileBytes file, long position, int length) {
    byte[] buffer = buffers.get(Thread.currentThread());
    if (length > LARGEST_KEPT) {
      return ByteBuffer.wrap(file.read(position, length)).order(LITTLE_ENDIAN);
    } else if (buffer == null || buffer.length < length) {
      buffer = new byte[length + length / 8];
      buffers.put(Thread.currentThread(), buffer);
    }
    ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, length);
    file.read(position, bytes);
    return bytes.flip().order(LITTLE_ENDIAN);
  }
}
