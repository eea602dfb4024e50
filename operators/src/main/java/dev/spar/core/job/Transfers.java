package dev.spar.core.job;

import dev.spar.core.tuning.Thresholds;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Moves all that remains of a buffer to or from a place in a file, which one call may not. Mapping
 * would read faster, but can end the process if another program shortens the file meanwhile.
 */
public final class Transfers {

  private Transfers() {}

  public static void read(FileChannel from, long position, ByteBuffer into) throws IOException {
    for (long at = position; into.hasRemaining(); ) {
      int count = from.read(piece(into), at);
      if (count < 0) {
        throw new EOFException("it is cut short");
      }
      into.position(into.position() + count);
      at += count;
    }
  }

  public static void write(FileChannel to, long position, ByteBuffer bytes) throws IOException {
    for (long at = position; bytes.hasRemaining(); ) {
      int count = to.write(piece(bytes), at);
      bytes.position(bytes.position() + count);
      at += count;
    }
  }

  private static ByteBuffer piece(ByteBuffer bytes) {
    return bytes.slice(bytes.position(), Math.min(Thresholds.TRANSFER_BYTES, bytes.remaining()));
  }
}
