package dev.spar.adapters.file;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.job.Disk;
import dev.spar.core.job.Job;
import dev.spar.core.job.Transfers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Changes several zones of a file group, all or none. A journal beside each says what is left to do
 * and names one marker file, whose creation is the commit. After a kill, whoever next opens a zone
 * carries out its journal if the marker is there, and drops it if not.
 */
public final class JointCommit {
  private static final String MARKER_ENDING = ".committed";
  private static final int MOST_PAUSES = 1000;
  private static final long PAUSE_NANOS = 10_000_000;

  /**
   * The last step of a change to a locked file.
   *
   * @param patches bytes to write in the order of their positions; if there are none, the lock's
   *     {@linkplain AtomicWrite#prepare prepared} replacement takes the file's place
   */
  public record Change(WriterLock lock, Map<Long, byte[]> patches) {}

  private final Disk disk;
  private boolean committed;

  public JointCommit(Job job) {
    disk = Disk.of(job);
  }

  /** Whether the changes may count, though {@link #commit} failed. */
  public boolean mayHaveCommitted() {
    return committed;
  }

  public void commit(List<Change> changes) throws IOException {
    if (changes.isEmpty()) {
      return;
    }
    Change first = changes.get(0);
    if (changes.size() == 1) {
      committed = !first.patches.isEmpty(); // A reader may follow a patch at once.
      apply(first.lock.target(), first.patches, disk);
      committed = true;
      return;
    }
    Path marker = first.lock.target().resolveSibling("." + UUID.randomUUID() + MARKER_ENDING);
    try {
      for (Change change : changes) {
        writeJournal(change, marker);
      }
      try (FileChannel made = disk.open(marker, CREATE_NEW, WRITE)) {
        made.force(true);
      }
    } finally {
      committed = Files.exists(marker);
      for (Change change : changes) {
        settle(change.lock.target(), disk);
      }
    }
    Files.delete(marker);
  }

  private static Path journal(Path file) {
    return WriterLock.beside(file, ".commit");
  }

  private void writeJournal(Change change, Path marker) throws IOException {
    Path file = change.lock.target();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeUTF(Objects.requireNonNull(file.getParent()).relativize(marker).toString());
    out.writeLong(file.toFile().length());
    for (var patch : change.patches.entrySet()) {
      out.writeLong(patch.getKey());
      out.writeShort(patch.getValue().length);
      out.write(patch.getValue());
    }
    try (FileChannel journal = disk.open(journal(file), CREATE_NEW, WRITE)) {
      Ownership.copy(file, journal(file));
      Transfers.write(journal, 0, ByteBuffer.wrap(bytes.toByteArray()));
      journal.force(false);
    }
  }

  /** The patches of a committed journal; null if there is none, or it was for another file. */
  private static @Nullable Map<Long, byte[]> owed(Path file) throws IOException {
    if (!AppendJournal.isPresent(journal(file))) {
      return null;
    }
    try {
      var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(journal(file))));
      String marker = in.readUTF();
      if (!marker.endsWith(MARKER_ENDING)
          || !Files.exists(file.resolveSibling(marker))
          || in.readLong() != file.toFile().length()) {
        return null;
      }
      Map<Long, byte[]> patches = new TreeMap<>();
      while (in.available() > 0) {
        patches.put(in.readLong(), in.readNBytes(in.readUnsignedShort()));
      }
      return patches;
    } catch (EOFException | NoSuchFileException unfinishedOrSettled) {
      return null;
    }
  }

  /** For one who has the file's lock: ends what its last holder began. */
  static void settle(Path file, Disk disk) throws IOException {
    Map<Long, byte[]> patches = owed(file);
    if (patches != null && (!patches.isEmpty() || Files.exists(WriterLock.stage(file)))) {
      apply(file, patches, disk);
    }
    journal(file).toFile().delete();
    WriterLock.stage(file).toFile().delete();
  }

  private static void apply(Path file, Map<Long, byte[]> patches, Disk disk) throws IOException {
    if (patches.isEmpty()) {
      disk.move(WriterLock.stage(file), file);
      return;
    }
    try (FileChannel channel = disk.open(file, WRITE)) {
      for (var patch : new TreeMap<>(patches).entrySet()) {
        Transfers.write(channel, patch.getKey(), ByteBuffer.wrap(patch.getValue()));
      }
      channel.force(false);
    }
  }

  /** For one who reads a file. A zone's name starts with its number, so others cost nothing. */
  static void recover(Job job, Path path) throws IOException {
    if (!Character.isDigit(String.valueOf(path.getFileName()).charAt(0)) || job.isExplaining()) {
      return;
    }
    Path file = AtomicWrite.followLinks(path);
    for (int pauses = 0; owed(file) != null; pauses++) {
      if (Files.isWritable(Objects.requireNonNull(file.getParent()))) {
        WriterLock lock = WriterLock.acquireUnlessHeld(job, file); // Taking the lock settles it.
        if (lock != null) {
          lock.close();
        }
        return;
      } else if (pauses == MOST_PAUSES) {
        throw new IOException("a change to it was cut short, and ends when its owner opens it");
      }
      job.checkCancelled();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}
