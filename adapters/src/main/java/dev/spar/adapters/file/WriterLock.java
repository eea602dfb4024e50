package dev.spar.adapters.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Job;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writers of one file take turns, be they threads or processes. Every {@link AtomicWrite}
 * takes it to commit. A writer whose new bytes depend on the old ones takes it before it reads
 * them.
 *
 * <p>The lock is on a file beside the target, since closing any channel to a file drops all of a
 * process's locks on it. The holder deletes that file; one that a killed process left is reused.
 */
public final class WriterLock implements AutoCloseable {
  private static final long PAUSE_NANOS = 2_000_000;
  private static final int LONGEST_NAME_BYTES = 200;

  /** How often to try another user's lock file, which they open to others just after making it. */
  private static final int MOST_REFUSALS = 500;

  private static final Map<Path, Thread> HOLDERS = new ConcurrentHashMap<>();

  private final Path target;
  private final Path path;
  private final List<FileChannel> channels = new ArrayList<>();
  private int refusals;
  private boolean claimed;
  private boolean locked;

  private WriterLock(Path target, Path path) {
    this.target = target;
    this.path = path;
  }

  /** Waits for its turn. A job that only explains its plans writes nothing, and locks nothing. */
  public static WriterLock acquire(DataFile file) throws IOException {
    WriterLock lock = acquireUnlessHeld(file);
    if (lock == null) {
      throw new SplException(
          ErrorCode.IO, "cannot write " + file.name() + " in the middle of another write to it");
    }
    return lock;
  }

  /** Null if this thread has the lock already. */
  public static @Nullable WriterLock acquireUnlessHeld(DataFile file) throws IOException {
    return acquireUnlessHeld(file.job(), AtomicWrite.followLinks(file.writable()));
  }

  static @Nullable WriterLock acquireUnlessHeld(Job job, Path named) throws IOException {
    if (job.isExplaining() || DataFile.isDevice(named)) {
      return new WriterLock(named, named);
    }
    Path folder = Objects.requireNonNull(named.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path target = folder.toRealPath().resolve(named.getFileName());
    // A file may take appends though its folder takes no new file.
    Path path =
        Files.isWritable(folder)
            ? beside(target, ".lock")
            : Path.of(System.getProperty("java.io.tmpdir"), ".spar-" + digest(target) + ".lock");
    if (Thread.currentThread().equals(HOLDERS.get(path))) {
      return null;
    }
    WriterLock lock = new WriterLock(target, path);
    try {
      while (!lock.claim() || !lock.lock()) {
        job.checkCancelled();
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      JointCommit.settle(target, Disk.of(job));
      AppendJournal.rollBack(target);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  /** The name of a hidden file that belongs to another. */
  static Path beside(Path file, String ending) {
    Path name = Objects.requireNonNull(file.getFileName());
    boolean fits = name.toString().getBytes(UTF_8).length <= LONGEST_NAME_BYTES;
    return file.resolveSibling("." + (fits ? name : digest(name)) + ending);
  }

  private static UUID digest(Path path) {
    return UUID.nameUUIDFromBytes(path.toString().getBytes(UTF_8));
  }

  /** Replaces the locked file. If the process is killed, the next holder deletes what it staged. */
  public AtomicWrite replacing(DataFile file) throws IOException {
    return AtomicWrite.replacing(file).under(stage(target));
  }

  /** Adds to the end of the locked file. */
  public AtomicWrite appending(DataFile file) throws IOException {
    return AtomicWrite.appending(file).under(stage(target));
  }

  /** Deletes a prepared replacement that will not be committed. */
  public void dropStage() {
    if (locked) {
      stage(target).toFile().delete();
    }
  }

  Path target() {
    return target;
  }

  static Path stage(Path file) {
    return beside(file, ".lock.tmp");
  }

  private boolean claim() {
    claimed = claimed || HOLDERS.putIfAbsent(path, Thread.currentThread()) == null;
    return claimed;
  }

  private boolean lock() throws IOException {
    closeChannels();
    try {
      FileChannel held = createOrOpen();
      if (held.tryLock(Long.BYTES, 1, false) == null) {
        return false;
      }
      // The last holder may have deleted what was just locked, so see where the name leads now.
      ByteBuffer token = ByteBuffer.allocate(Long.BYTES);
      token.putLong(0, ThreadLocalRandom.current().nextLong());
      held.write(token, 0);
      ByteBuffer found = ByteBuffer.allocate(Long.BYTES);
      kept(FileChannel.open(path, READ, NOFOLLOW_LINKS)).read(found, 0);
      locked = found.getLong(0) == token.getLong(0);
    } catch (NoSuchFileException released) {
      if (Files.notExists(Objects.requireNonNull(path.getParent()))) {
        throw released;
      }
    } catch (AccessDeniedException refused) {
      if (++refusals > MOST_REFUSALS) {
        throw refused;
      }
    }
    return locked;
  }

  private FileChannel createOrOpen() throws IOException {
    FileChannel made;
    try {
      made = FileChannel.open(path, CREATE_NEW, WRITE);
    } catch (FileAlreadyExistsException taken) {
      return kept(FileChannel.open(path, WRITE, NOFOLLOW_LINKS));
    }
    kept(made);
    Ownership.copy(target, path); // Whoever may write the target may then wait for it.
    return made;
  }

  private FileChannel kept(FileChannel channel) {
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
        path.toFile().delete(); // If it is another user's and must stay, it serves again.
      }
      closeChannels();
    } finally {
      if (claimed) {
        claimed = false;
        HOLDERS.remove(path);
      }
    }
  }
}
