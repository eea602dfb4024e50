package dev.spar.core.spill;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Transfers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of numbered blocks, each a few columns. Any threads may write and read at once,
 * and blocks may be read in any order, so one file can hold many runs or partitions.
 *
 * <p>Scalars and the rows of the run's temporary stores go by value: a row that a block holds twice
 * comes back as one record; for rows in several blocks, see {@link #pinShared}. The script's own
 * records, and anything else with identity, stay in memory and come back as themselves.
 */
public final class SpillFile implements AutoCloseable {
  private record Block(long position, int length, List<Object> references) {}

  private final Execution run;
  private final List<Block> blocks = new ArrayList<>();
  private @Nullable Path path;
  private @Nullable FileChannel file;
  private long end;
  private boolean closed;

  /** Makes no file until the first write. */
  public SpillFile(Execution run) {
    this.run = run;
  }

  /**
   * Keeps in memory the temporary records that some columns reach more than once. Each block would
   * write a copy of its own, so rows that go to several blocks must pass through here together.
   */
  public static void pinShared(Column[] columns, Execution run) {
    ColumnEncoder.pinCommon(columns, run);
    for (Column column : columns) {
      Materializer.pinShared(column, run);
    }
  }

  /** Returns the block's number; they count up from 0. The columns may differ in length. */
  public int write(Column... columns) {
    ColumnEncoder encoder = new ColumnEncoder(run);
    ByteBuffer bytes = encoder.encode(columns);
    synchronized (this) {
      try {
        Transfers.write(open(), end, bytes.slice(0, bytes.position()));
      } catch (IOException e) {
        throw failure("write", e);
      }
      blocks.add(new Block(end, bytes.position(), encoder.references()));
      end += bytes.position();
      return blocks.size() - 1;
    }
  }

  public synchronized int blocks() {
    return blocks.size();
  }

  /** The columns of a block. Its records are in new temporary stores of the run. */
  public Column[] read(int number) {
    Block block;
    synchronized (this) {
      block = blocks.get(number);
    }
    byte[] bytes = new byte[block.length];
    synchronized (this) {
      try {
        Transfers.read(open(), block.position, ByteBuffer.wrap(bytes));
      } catch (IOException e) {
        throw failure("read", e);
      }
    }
    return new ColumnDecoder(run, bytes, block.references).decode();
  }

  private FileChannel open() throws IOException {
    if (closed) {
      throw new IOException("it has been closed");
    }
    if (file == null) {
      path = run.job().temporaryFile();
      file = Disk.of(run.job()).open(path, READ, WRITE);
      run.job().own(this);
    }
    return file;
  }

  /** Deletes the file. */
  @Override
  public synchronized void close() {
    closed = true;
    blocks.clear();
    run.job().disown(this);
    try {
      if (file != null) {
        file.close();
      }
      if (path != null) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw failure("delete", e);
    }
  }

  private static SplException failure(String action, IOException cause) {
    return new SplException(
            ErrorCode.IO, "cannot " + action + " a temporary file: " + cause.getMessage(), cause)
        .hint("The setting spl.tempPath names the folder for such files.");
  }
}
