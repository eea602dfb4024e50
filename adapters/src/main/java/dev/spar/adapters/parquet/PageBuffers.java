package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.FileBytes;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Buffers for each thread of one scan, so that reading a page makes no garbage. Each is good until
 * the same thread asks for it again, and may be longer than was asked.
 */
final class PageBuffers {
  private static final int LARGEST_KEPT = 8 << 20;

  private final Map<Thread, byte[]> stored = new ConcurrentHashMap<>();
  private final Map<Thread, byte[]> expanded = new ConcurrentHashMap<>();
  private final Map<Thread, int[]> codes = new ConcurrentHashMap<>();

  int[] codes(int count) {
    return count > LARGEST_KEPT / Integer.BYTES
        ? new int[count]
        : codes.compute(
            Thread.currentThread(),
            (thread, kept) ->
                kept != null && kept.length >= count ? kept : new int[count + count / 8]);
  }

  byte[] expanded(int length) {
    return length > LARGEST_KEPT ? new byte[length] : room(expanded, length);
  }

  ByteBuffer read(FileBytes file, long position, int length) {
    if (length > LARGEST_KEPT) {
      return ByteBuffer.wrap(file.read(position, length)).order(LITTLE_ENDIAN);
    }
    ByteBuffer bytes = ByteBuffer.wrap(room(stored, length), 0, length);
    file.read(position, bytes);
    return bytes.flip().order(LITTLE_ENDIAN);
  }

  private static byte[] room(Map<Thread, byte[]> buffers, int length) {
    byte[] buffer = buffers.get(Thread.currentThread());
    if (buffer == null || buffer.length < length) {
      buffer = new byte[length + length / 8];
      buffers.put(Thread.currentThread(), buffer);
    }
    return buffer;
  }
}
