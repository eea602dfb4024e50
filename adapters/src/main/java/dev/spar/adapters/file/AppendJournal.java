package dev.spar.adapters.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.job.Transfers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Undoes an append that a kill cut short. While a long append is under way, a journal beside the
 * file holds the new bytes and then says where they go. Whoever next reads the file or appends to
 * it drops the part that arrived, unless all did or the file has been changed since.
 */
final class AppendJournal {
  private static final int TRAILER_BYTES = 2 * Long.BYTES;
  private static final int COMPARED_BYTES = 4096;
  private static final Object[] TURNS = Stream.generate(Object::new).limit(32).toArray();

  private AppendJournal() {}

  static Path of(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".append");
  }

  /** What this process's threads synchronise on before they lock the file against others. */
  static Object turnAt(Path file) {
    return TURNS[Math.floorMod(Objects.hashCode(file.getFileName()), TURNS.length)];
  }

  /** The journal's end, for new bytes that follow a lead such as a line end. */
  static ByteBuffer trailer(long oldSize, int leadBytes) {
    return ByteBuffer.allocate(TRAILER_BYTES).putLong(oldSize).putLong(oldSize + leadBytes).flip();
  }

  /** For one who reads or replaces the file. It waits for an append that is still under way. */
  static void recover(Path file) throws IOException {
    Path journal = of(file);
    if (!Files.exists(journal)) {
      return;
    }
    if (Files.notExists(file)) {
      journal.toFile().delete(); // It must not pass for the journal of a later file.
    } else if (Files.isRegularFile(file) && Files.isWritable(file)) {
      synchronized (turnAt(file)) {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
          channel.lock();
          rollBack(file, channel);
        }
      }
    }
  }

  /** For one who has locked the file. */
  static void rollBack(Path file, FileChannel channel) throws IOException {
    Path path = of(file);
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      return;
    }
    try (FileChannel journal = FileChannel.open(path, READ)) {
      // A writer loses its lock on the file whenever another of its threads closes that file.
      journal.lock(0, Long.MAX_VALUE, true);
      long length = journal.size() - TRAILER_BYTES;
      if (length < 0) {
        return;
      }
      ByteBuffer trailer = read(journal, length, TRAILER_BYTES);
      long oldSize = trailer.getLong(0);
      long start = trailer.getLong(Long.BYTES);
      long arrived = Math.max(0, channel.size() - start);
      int count = (int) Math.min(COMPARED_BYTES, arrived);
      if (oldSize >= 0
          && start >= oldSize
          && arrived < length
          && read(journal, arrived - count, count)
              .equals(read(channel, channel.size() - count, count))
          && (arrived > 0 || channel.size() == start)) {
        channel.truncate(oldSize);
      }
    }
    Files.deleteIfExists(path);
  }

  private static ByteBuffer read(FileChannel from, long position, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    Transfers.read(from, position, bytes);
    return bytes.clear();
  }
}
