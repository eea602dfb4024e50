package dev.spar.adapters.binary;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes the writers of one file take turns, be they threads or processes. Readers never take it.
 *
 * <p>The lock is on a file beside the target, since closing any channel to a file drops all of a
 * process's locks on it. The holder deletes that file; one that a killed process left is reused.
 */
public final class WriterLock implements AutoCloseable {
  private static final long PAUSE_NANOS = 2_000_000;
  private static final Map<Path, Thread> HOLDERS = new ConcurrentHashMap<>();

  private final Path path;
  private final List<FileChannel> channels = new ArrayList<>();
  private boolean claimed;
  private boolean locked;

  private WriterLock(Path path) {
    this.path = path;
  }

  /** Waits for its turn. A job that only explains its plans writes nothing, and locks nothing. */
  public static WriterLock acquire(DataFile file) throws IOException {
    Path target = file.writable();
    if (file.job().isExplaining()) {
      return new WriterLock(target);
    }
    Path folder = Objects.requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path real =
        Files.exists(target)
            ? target.toRealPath()
            : folder.toRealPath().resolve(target.getFileName());
    WriterLock lock = new WriterLock(real.resolveSibling("." + real.getFileName() + ".lock"));
    try {
      while (!lock.claim(file) || !lock.lock()) {
        file.job().checkCancelled();
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      Files.deleteIfExists(lock.stage());
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  /** Replaces the locked file. If the process is killed, the next holder deletes what it staged. */
  public AtomicWrite replacing(DataFile file) throws IOException {
    return AtomicWrite.replacing(file, stage());
  }

  private Path stage() {
    return path.resolveSibling(path.getFileName() + ".tmp");
  }

  private boolean claim(DataFile file) {
    if (!claimed) {
      Thread holder = HOLDERS.putIfAbsent(path, Thread.currentThread());
      if (Thread.currentThread().equals(holder)) {
        throw new SplException(
            ErrorCode.IO, "cannot write " + file.name() + " in the middle of another write to it");
      }
      claimed = holder == null;
    }
    return claimed;
  }

  private boolean lock() throws IOException {
    closeChannels();
    FileChannel held = open();
    if (held.tryLock(Long.BYTES, 1, false) == null) {
      return false;
    }
    // The last holder may have deleted what was just locked: see whether the name still leads to
    // it.
    ByteBuffer token = ByteBuffer.allocate(Long.BYTES);
    token.putLong(0, ThreadLocalRandom.current().nextLong());
    held.write(token, 0);
    ByteBuffer found = ByteBuffer.allocate(Long.BYTES);
    open().read(found, 0);
    locked = found.getLong(0) == token.getLong(0);
    return locked;
  }

  private FileChannel open() throws IOException {
    FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE, LinkOption.NOFOLLOW_LINKS);
    channels.add(channel);
    return channel;
  }

  private void closeChannels() throws IOException {
    while (!channels.isEmpty()) {
      channels.remove(0).close();
    }
  }

  @Override
  public void close() throws IOException {
    try {
      if (locked) {
        locked = false;
        Files.deleteIfExists(path);
      }
    } finally {
      try {
        closeChannels();
      } finally {
        if (claimed) {
          claimed = false;
          HOLDERS.remove(path);
        }
      }
    }
  }
}
