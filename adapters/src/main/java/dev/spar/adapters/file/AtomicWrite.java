package dev.spar.adapters.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.job.Disk;
import dev.spar.core.job.ScratchFiles;
import dev.spar.core.job.Transfers;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A write that completes or leaves the file as it was. The bytes are staged, and reach the file
 * only in {@link #commit}, so it may be read meanwhile. Closing without a commit leaves nothing
 * behind, and so does a job that only explains its plans.
 */
public final class AtomicWrite implements AutoCloseable {

  private static final int MOST_LINKS = 40;
  private static final byte[] NOTHING = {};

  /** Writes all the bytes. It need not flush or close the stream. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  private final DataFile file;
  private final Disk disk;

  /** Null for a file in another storage, which takes the finished stage. */
  private final @Nullable Path localTarget;

  private final boolean appends;
  private final ByteBuffer buffer = ByteBuffer.allocate(Thresholds.WRITE_BUFFER_BYTES);
  private final Map<Long, byte[]> patches = new TreeMap<>();
  private byte[] leadIfEmpty = NOTHING;
  private byte[] leadOtherwise = NOTHING;
  private @Nullable Path chosenStage;
  private @Nullable Path stagePath;
  private @Nullable FileChannel stage;
  private boolean stagedBeside;

  private AtomicWrite(DataFile file, boolean appends) throws IOException {
    this.file = file;
    this.appends = appends;
    disk = Disk.of(file.job());
    file.requireWritable();
    if (file.isRemote() && !appends) {
      localTarget = null;
      return;
    }
    Path target = followLinks(file.writable());
    localTarget = target;
    if (Files.isDirectory(target)) {
      throw new FileSystemException(file.name(), null, "it is a folder");
    }
    if (Files.exists(target) && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.name());
    }
  }

  private Path target() {
    return Objects.requireNonNull(localTarget);
  }

  public static AtomicWrite replacing(DataFile file) throws IOException {
    return new AtomicWrite(file, false);
  }

  /**
   * For the holder of the file's lock, whose stage it is: the next holder finds what a kill left.
   */
  AtomicWrite under(Path lockedStage) {
    chosenStage = lockedStage;
    return this;
  }

  /** Adds to the end of the file, which is made if it is missing. */
  public static AtomicWrite appending(DataFile file) throws IOException {
    return new AtomicWrite(file, true);
  }

  public static void replace(DataFile file, Body body) {
    write(file, false, body);
  }

  public static void append(DataFile file, Body body) {
    write(file, true, body);
  }

  private static void write(DataFile file, boolean appends, Body body) {
    try (AtomicWrite write = new AtomicWrite(file, appends)) {
      body.writeTo(write.stream());
      write.commit();
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  static Path followLinks(Path path) throws IOException {
    Path followed = path;
    for (int links = 0; Files.isSymbolicLink(followed) && !DataFile.isDevice(followed); links++) {
      if (links == MOST_LINKS) {
        throw new FileSystemException(path.toString(), null, "its links run in a circle");
      }
      followed = followed.resolveSibling(Files.readSymbolicLink(followed));
    }
    return followed;
  }

  /** Takes the new bytes. It is buffered, and closing it does nothing. */
  public OutputStream stream() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        if (!buffer.hasRemaining()) {
          channel();
        }
        buffer.put((byte) value);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        if (length <= buffer.remaining()) {
          buffer.put(bytes, from, length);
        } else {
          writeFully(channel(), ByteBuffer.wrap(bytes, from, length));
        }
      }
    };
  }

  /**
   * The new bytes for random access, with all that the stream has taken so far. Positions count
   * from the first new byte. Do not close it.
   */
  public FileChannel channel() throws IOException {
    FileChannel open = stage == null ? openStage() : stage;
    writeFully(open, buffer.flip());
    buffer.clear();
    return open;
  }

  /** When appending: bytes to go first, chosen by what the file holds at the moment of commit. */
  public void lead(byte[] ifEmpty, byte[] otherwise) {
    leadIfEmpty = ifEmpty;
    leadOtherwise = otherwise;
  }

  /** When appending: overwrites part of the old content, such as a count, in the same commit. */
  public void patch(long position, byte[] bytes) {
    patches.put(position, bytes);
  }

  private FileChannel openStage() throws IOException {
    boolean renames =
        localTarget != null
            && !DataFile.isDevice(localTarget)
            && !file.job().isExplaining()
            && (!appends || Files.isWritable(folder()));
    Path path = renames ? besideTarget() : file.job().temporaryFile();
    FileChannel open = disk.open(path, renames ? CREATE_NEW : CREATE, READ, WRITE);
    stagePath = path;
    stagedBeside = renames;
    stage = open;
    file.job().own(this);
    if (renames) {
      Ownership.copy(target(), path);
    }

    return open;
  }

  private Path besideTarget() {
    return chosenStage != null ? chosenStage : ScratchFiles.newName(folder());
  }

  /** The nearest one that exists, so that a write which fails has made none. */
  private Path folder() {
    Path folder = Objects.requireNonNull(target().getParent());
    while (!Files.exists(folder) && folder.getParent() != null) {
      folder = Objects.requireNonNull(folder.getParent());
    }
    return folder;
  }

  /**
   * For a replacement under a lock: stores its bytes, and leaves them to a {@link JointCommit}.
   * False if it has committed instead, because there is no file to replace, as for a device.
   */
  public synchronized boolean prepare() throws IOException {
    channel().force(false);
    if (!stagedBeside) {
      commit();
      return false;
    }
    channel().close();
    file.job().disown(this);
    stagePath = null;
    return true;
  }

  public void commit() throws IOException {
    if (file.job().isExplaining()) {
      return;
    }
    if (localTarget != null && DataFile.isDevice(localTarget)) {
      try (OutputStream out = Files.newOutputStream(localTarget)) {
        out.write(leadIfEmpty);
        Channels.newInputStream(channel().position(0)).transferTo(out);
      }
      return;
    }
    if (!appends) {
      channel().close();
    }
    try (WriterLock turn =
        localTarget != null && chosenStage == null ? WriterLock.acquireUnlessHeld(file) : null) {
      if (appends) {
        commitAppend();
      } else {
        Objects.requireNonNull(file.storage())
            .commit(Objects.requireNonNull(stagePath), file.name());
      }
    }
  }

  /** The system itself puts the new bytes at the end, so another program's appends are kept too. */
  private void commitAppend() throws IOException {
    Path target = target();
    boolean existed = Files.exists(target);
    try (FileChannel end = disk.open(target, CREATE, APPEND);
        FileChannel old = patches.isEmpty() ? null : disk.open(target, READ, WRITE)) {
      long oldSize = end.size();
      Map<Long, byte[]> undo = new TreeMap<>();
      try {
        addNewBytes(end, ByteBuffer.wrap(oldSize == 0 ? leadIfEmpty : leadOtherwise));
        if (old != null) {
          overwrite(old, patches, undo);
        }
      } catch (IOException e) {
        if (old != null) {
          overwrite(old, undo, new TreeMap<>());
        }
        end.truncate(oldSize);
        throw e;
      }
    } catch (IOException e) {
      if (!existed) {
        Files.deleteIfExists(target);
      }
      throw e;
    }
  }

  /** A few bytes go in one call. With patches, the format itself ignores what a kill leaves. */
  private void addNewBytes(FileChannel out, ByteBuffer lead) throws IOException {
    if (stage == null) {
      buffer.flip();
      writeFully(
          out, ByteBuffer.allocate(lead.limit() + buffer.limit()).put(lead).put(buffer).flip());
      return;
    }
    FileChannel staged = channel();
    long length = staged.size();
    if (stagedBeside && patches.isEmpty()) {
      writeFully(staged.position(length), AppendJournal.trailer(out.size(), lead.limit()));

      Path journal = AppendJournal.of(target());
      disk.move(Objects.requireNonNull(stagePath), journal);
      stagePath = journal;
    }
    try {
      writeFully(out, lead);
      for (long done = 0; done < length; ) {
        done += staged.transferTo(done, length - done, out);
      }
    } finally {
      close(); // Under the lock, for the next append's journal has the same name.
    }
  }

  private static void overwrite(FileChannel out, Map<Long, byte[]> changes, Map<Long, byte[]> undo)
      throws IOException {
    for (var change : changes.entrySet()) {
      ByteBuffer old = ByteBuffer.allocate(change.getValue().length);
      Transfers.read(out, change.getKey(), old);
      undo.put(change.getKey(), old.array());
      Transfers.write(out, change.getKey(), ByteBuffer.wrap(change.getValue()));
    }
  }

  private static void writeFully(FileChannel out, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      out.write(bytes);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (stage != null && stagePath != null) {
      file.job().disown(this);
      Path path = stagePath;
      stagePath = null;
      try {
        stage.close();
      } finally {
        Files.deleteIfExists(path);
      }
    }
  }
}
