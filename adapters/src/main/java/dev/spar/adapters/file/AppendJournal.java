package dev.spar.adapters.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.job.Transfers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Undoes an append that a kill cut short. While a long append is under way, a journal beside the
 * file holds the new bytes and then says where they go. Whoever next reads the file or appends to
 * it drops the part that arrived, unless all did or the file has been changed since.
 */
final class AppendJournal {
  private static final int TRAILER_BYTES = 2 * Long.BYTES;
  private static final int COMPARED_BYTES = 4096;

  private AppendJournal() {}

  static Path of(Path file) {
    return WriterLock.beside(file, ".append");
  }

  /** The first test spares each reader the exception that the second makes for a missing file. */
  static boolean isPresent(Path journal) {
    return Files.exists(journal) && Files.isRegularFile(journal, NOFOLLOW_LINKS);
  }

  /** The journal's end, for new bytes that follow a lead such as a line end. */
  static ByteBuffer trailer(long oldSize, int leadBytes) {
    return ByteBuffer.allocate(TRAILER_BYTES).putLong(oldSize).putLong(oldSize + leadBytes).flip();
  }

  /** For one who reads the file. It waits for an append that is still under way. */
  static void recover(DataFile file, Path path) throws IOException {
    if (Files.exists(of(path)) && (Files.notExists(path) || Files.isWritable(path))) {
      WriterLock lock = WriterLock.acquireUnlessHeld(file); // Taking the lock rolls back.
      if (lock != null) {
        lock.close();
      }
    }
  }

  /** For one who has the file's lock. */
  static void rollBack(Path file) throws IOException {
    Path journal = of(file);
    if (!isPresent(journal)) {
      return;
    }
    if (Files.isRegularFile(file)) {
      try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
        channel.truncate(wholeLength(file, channel));
      }
    }
    Files.deleteIfExists(journal);
  }

  /** The length of an open file without any append that is under way or was cut short. */
  static long wholeLength(Path file, FileChannel channel) throws IOException {
    while (true) {
      long size = channel.size();
      if (isPresent(of(file))) {
        try (FileChannel journal = FileChannel.open(of(file), READ)) {
          return lengthBefore(journal, channel, size);
        } catch (NoSuchFileException finished) {
          continue;
        }
      }
      // An append that was under way at the first look has ended by now, and changed the size.
      if (channel.size() == size) {
        return size;
      }
    }
  }

  private static long lengthBefore(FileChannel journal, FileChannel channel, long size)
      throws IOException {
    long length = journal.size() - TRAILER_BYTES;
    if (length < 0) {
      return size;
    }
    ByteBuffer trailer = read(journal, length, TRAILER_BYTES);
    long oldSize = trailer.getLong(0);
    long start = trailer.getLong(Long.BYTES);
    long arrived = Math.max(0, size - start);
    int count = (int) Math.min(COMPARED_BYTES, arrived);
    boolean unfinished =
        oldSize >= 0
            && start >= oldSize
            && arrived < length
            && (arrived > 0 || size == start)
            && read(journal, arrived - count, count).equals(read(channel, size - count, count));
    return unfinished ? oldSize : size;
  }

  private static ByteBuffer read(FileChannel from, long position, int count) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(count);
    Transfers.read(from, position, bytes);
    return bytes.clear();
  }
}
