package dev.spar.adapters.btx;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.btx.Header.Layout;
import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.WriterLock;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Transfers;
import dev.spar.core.value.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@code .btx} file a batch at a time. The file changes only in {@link #commit}; closing
 * without one leaves it as it was.
 */
public final class BtxWriter implements AutoCloseable {
  private static final int RECORDS_IN_PLAIN_FILE = 1024;

  /** How records are arranged. */
  public enum Blocks {
    /** In blocks once there are more than a plain file holds. */
    IF_LARGE,
    ALWAYS,
    /** The records have one more field, which is not stored. No block parts a run of equal ones. */
    BY_GROUP
  }

  /** Encoded records, with where each ends and the key of each one's group. */
  record Encoded(ByteOutput bytes, Ints ends, @Nullable Column groups, int instantFields) {}

  private final DataFile file;
  private final Blocks blocks;
  private final List<Encoded> held = new ArrayList<>();
  private @Nullable WriterLock lock;
  private @Nullable AtomicWrite write;
  private @Nullable Header extended;
  private @Nullable Shape shape;
  private Layout layout;
  private BlockIndex index;
  private long records;
  private int instantFields;
  private long position;
  private boolean inGroup;
  private @Nullable Object group;

  private BtxWriter(DataFile file, Blocks blocks) {
    this.file = file;
    this.blocks = blocks;
    layout =
        switch (blocks) {
          case IF_LARGE -> Layout.PLAIN;
          case ALWAYS -> Layout.BLOCKED;
          case BY_GROUP -> Layout.GROUPED;
        };
    long units = layout == Layout.GROUPED ? 1 : RECORDS_IN_PLAIN_FILE;
    index = new BlockIndex(new long[BlockIndex.SLOTS], 0, units, 0);
  }

  public static BtxWriter open(DataFile file, boolean appends, Blocks blocks) {
    BtxWriter writer = new BtxWriter(file, blocks);
    file.job().own(writer);
    try {
      // A file must not be replaced while another writer extends it in place.
      if (appends || (file.isLocal() && Files.isRegularFile(file.writable()))) {
        writer.lock = WriterLock.acquire(file);
      }
      if (appends) {
        writer.resume();
      }
      return writer;
    } catch (IOException e) {
      writer.close();
      throw file.cannotWrite(e);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  private void resume() throws IOException {
    if (file.estimatedBytes() == 0) {
      return;
    }
    try (FileBytes old = FileBytes.open(file)) {
      Header header = Header.read(old);
      if (header.shape().size() == 0) {
        return;
      }
      shape = header.shape();
      instantFields = header.instantFields();
      if (blocks == Blocks.BY_GROUP && header.layout() != Layout.GROUPED) {
        throw SplException.badArgument(
            "groups cannot be appended to " + file.name() + ", which was written without them");
      }
      if (header.layout() == Layout.PLAIN) {
        copyRecords(old, header);
      } else {
        extend(old, header);
      }
    }
  }

  /** A plain file is small, and may have to become a blocked one: it is written anew. */
  private void copyRecords(FileBytes old, Header header) throws IOException {
    for (long at = header.start(); at < header.end(); ) {
      byte[] piece = BlockScan.wholeRecords(old, header, at, header.end(), 1 << 20);
      Encoded copy = new Encoded(new ByteOutput(piece.length), new Ints(), null, 0);
      copy.bytes.write(piece);
      for (ValueReader values = new ValueReader(old, piece); values.hasMore(); ) {
        values.skipValues(header.shape().size());
        copy.ends.add(values.position());
      }
      take(copy);
      at += piece.length;
    }
    if (records < header.records()) {
      throw old.cutShort();
    }
  }

  private void extend(FileBytes old, Header header) throws IOException {
    if (!header.index().canGrow()) {
      throw new SplException(
              ErrorCode.UNSUPPORTED, file.name() + " has an index that cannot be appended to")
          .hint("Export its records to a new file first.");
    }
    if (old.size() > header.end() && !file.job().isExplaining()) {
      try (FileChannel leftovers = Disk.of(file.job()).open(file.writable(), WRITE)) {
        leftovers.truncate(header.end());
      }
    }
    extended = header;
    layout = header.layout();
    index = header.index();
    records = header.records();
    position = header.end();
    write = Objects.requireNonNull(lock).appending(file);
  }

  public void add(Batch batch) {
    Shape given = ColumnarRows.shapeOf(batch);
    if (given != null) {
      Shape stored =
          blocks == Blocks.BY_GROUP ? Shape.of(given.names().subList(0, given.size() - 1)) : given;
      if (shape == null && stored.size() == 0) {
        throw SplException.badArgument("records without fields cannot be stored");
      }
      shape = shape == null ? stored : shape;
      ColumnarRows.requireAmong(stored, shape);
      add(encode(batch));
    }
  }

  /** Whether a batch has given the file its fields, so that others may be encoded side by side. */
  boolean hasShape() {
    return shape != null;
  }

  /** May run on any thread. */
  Encoded encode(Batch batch) {
    List<String> names = new ArrayList<>(Objects.requireNonNull(shape).names());
    int width = names.size();
    if (blocks == Blocks.BY_GROUP) {
      names.add(BtxSink.GROUP_FIELD);
    }
    ColumnarRows rows = ColumnarRows.under(batch.column(), Shape.of(names));
    ByteOutput bytes = new ByteOutput(4 * Math.min(1 << 20, rows.size() * width));
    Ints ends = new Ints(rows.size());
    ValueWriter values = new ValueWriter(bytes, file.job().zone());
    for (int row = 0; row < rows.size(); row++) {
      for (int field = 0; field < width; field++) {
        values.write(rows, row, field);
      }
      ends.add(bytes.size());
    }
    Column groups = blocks == Blocks.BY_GROUP ? rows.column(width) : null;
    return new Encoded(bytes, ends, groups, values.instantFields());
  }

  void add(Encoded encoded) {
    try {
      take(encoded);
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  private void take(Encoded encoded) throws IOException {
    held.add(encoded);
    records += encoded.ends.size();
    instantFields |= encoded.instantFields;
    if (layout == Layout.PLAIN && records > RECORDS_IN_PLAIN_FILE) {
      layout = Layout.BLOCKED;
    }
    if (layout != Layout.PLAIN) {
      flush();
    }
  }

  private AtomicWrite flush() throws IOException {
    AtomicWrite open = write;
    if (open == null) {
      open = lock == null ? AtomicWrite.replacing(file) : lock.replacing(file);
      write = open;
      byte[] header = header();
      open.stream().write(header);
      position = header.length;
    }
    for (Encoded encoded : held) {
      for (int row = 0; row < encoded.ends.size(); row++) {
        if (layout != Layout.GROUPED || startsGroup(encoded.groups, row)) {
          index.startUnit(position + (row == 0 ? 0 : encoded.ends.get(row - 1)));
        }
      }
      open.stream().write(encoded.bytes.array(), 0, encoded.bytes.size());
      position += encoded.bytes.size();
    }
    held.clear();
    return open;
  }

  private boolean startsGroup(@Nullable Column groups, int row) {
    Object key = groups == null ? null : groups.get(row);
    boolean starts = !inGroup || !Values.equal(key, group);
    inGroup = true;
    group = key;
    return starts;
  }

  private byte[] header() {
    boolean unknown =
        extended != null && extended.records() == 0 && extended.end() > extended.start();
    return Header.encode(
        layout, unknown ? 0 : records, instantFields, index, shape == null ? Shape.of() : shape);
  }

  public void commit() {
    try {
      AtomicWrite open = flush();
      index.endAt(position);
      if (extended != null) {
        open.patch(0, header());
      } else {
        Transfers.write(open.channel(), 0, ByteBuffer.wrap(header()));
      }
      open.commit();
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  @Override
  public void close() {
    file.job().disown(this);
    try {
      try {
        if (write != null) {
          write.close();
        }
      } finally {
        if (lock != null) {
          lock.close();
        }
      }
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }
}
