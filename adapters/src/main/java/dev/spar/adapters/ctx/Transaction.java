package dev.spar.adapters.ctx;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.JointCommit;
import dev.spar.adapters.file.WriterLock;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Disk;
import dev.spar.core.tuning.Thresholds;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Changes files whole or not at all, one writer at a time. New row groups and a new manifest go
 * after the current version's end, and count from the moment that the header points to them. Once
 * most of the file is no longer referred to, the rest is copied to a new file that takes its place.
 */
final class Transaction {
  private static final String IN_DOUBT = "The change may have been made: look before repeating it.";

  /** Prepares the change to one zone. */
  interface ZoneChange {
    void prepare(int zone, Transaction file) throws IOException;
  }

  private final DataFile file;
  private final WriterLock lock;

  /** Null until there is a change to commit. */
  private @Nullable Map<Long, byte[]> patches;

  /** The end of the current version, if anything may have been written after it. */
  private long oldEnd = -1;

  private Transaction(DataFile file) throws IOException {
    this.file = file;
    lock = WriterLock.acquire(file);
  }

  /** Writes a new file. */
  static void create(DataFile file, boolean overwrites, Function<Output, Table> content) {
    run(List.of(1), zone -> file, (zone, only) -> only.create(overwrites, content));
  }

  /** Changes each zone's file, and commits them together. Locks are taken in the zones' order. */
  static void run(Collection<Integer> zones, IntFunction<DataFile> files, ZoneChange change) {
    if (zones.isEmpty()) {
      return;
    }
    DataFile file = files.apply(Collections.min(zones));
    JointCommit joint = new JointCommit(file.job());
    List<Transaction> begun = new ArrayList<>();
    try (Closeable ending = () -> IOConsumer.forAll(each -> each.end(joint), begun)) {
      List<JointCommit.Change> changes = new ArrayList<>();
      for (int zone : new TreeSet<>(zones)) {
        file = files.apply(zone);
        Transaction each = new Transaction(file);
        begun.add(each);
        change.prepare(zone, each);
        if (each.patches != null) {
          changes.add(new JointCommit.Change(each.lock, each.patches));
        }
      }
      joint.commit(changes);
    } catch (IOException e) {
      throw joint.mayHaveCommitted() ? file.cannotWrite(e).hint(IN_DOUBT) : file.cannotWrite(e);
    }
  }

  private void end(JointCommit joint) throws IOException {
    try (lock) {
      if (!joint.mayHaveCommitted()) {
        lock.dropStage();
        if (oldEnd >= 0) {
          try (FileChannel channel = Disk.of(file.job()).open(file.writable(), WRITE)) {
            channel.truncate(oldEnd);
          }
        }
      }
    }
  }

  boolean exists() {
    return Files.exists(file.writable());
  }

  /**
   * @param compacts whether to drop all waste, however little
   * @param change writes row groups, and gives the version that refers to them
   */
  void change(boolean compacts, BiFunction<Table, Output, Table> change) throws IOException {
    if (file.job().isExplaining()) {
      return;
    }
    try (FileChannel channel = Disk.of(file.job()).open(file.writable(), READ, WRITE)) {
      FileBytes bytes = new FileBytes(file, channel);
      Pointer current = Pointer.read(bytes);
      Table old = current.follow(bytes);
      oldEnd = current.end();
      channel.truncate(oldEnd); // What a killed writer left.
      Output out = new Output(file, channel, oldEnd);
      Table changed = change.apply(old, out);
      long live = changed.storedBytes() + current.end() - current.start();
      if (compacts || out.position() > 2 * live + Thresholds.TOLERATED_WASTE_BYTES) {
        create(true, fresh -> changed.mapParts(part -> copy(part, bytes, fresh)));
      } else {
        patches = writeManifest(changed, out).patches();
        channel.force(false);
      }
    }
  }

  void create(boolean overwrites, Function<Output, Table> content) throws IOException {
    if (!overwrites && exists()) {
      throw new SplException(ErrorCode.IO, file.name() + " already exists")
          .hint("Use create@y to replace it, or open() to use it.");
    }
    try (AtomicWrite write = lock.replacing(file)) {
      Output out = new Output(file, write.channel(), 0);
      out.write(Pointer.header());
      writeManifest(content.apply(out), out)
          .patches()
          .forEach((position, bytes) -> out.writeAt(position, ByteBuffer.wrap(bytes)));
      patches = write.prepare() ? Map.of() : null;
    }
  }

  /** Writes a version of one file as another, without waste. */
  static void copy(CompositeTable source, DataFile target) {
    create(
        target,
        true,
        out -> {
          try (FileBytes bytes = FileBytes.open(source.file())) {
            return source.line(bytes).get(0).mapParts(part -> copy(part, bytes, out));
          }
        });
  }

  private static Part copy(Part part, FileBytes source, Output out) {
    return new Part(
        part.type(), part.groups().stream().map(group -> out.copy(group, source)).toList());
  }

  private static Pointer writeManifest(Table table, Output out) throws IOException {
    byte[] manifest = Manifest.encode(table);
    long start = out.position();
    out.write(manifest);
    return new Pointer(start, out.position(), Pointer.checksum(manifest, manifest.length));
  }
}
