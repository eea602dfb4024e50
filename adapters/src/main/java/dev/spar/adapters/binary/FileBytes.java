package dev.spar.adapters.binary;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.Storage;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Function;

/** An open file that many threads may read at any position. */
public final class FileBytes implements AutoCloseable {
  private final DataFile file;
  private final Storage.Ranges ranges;

  /** Takes over the channel. */
  public FileBytes(DataFile file, FileChannel channel) {
    this(file, Storage.Ranges.of(channel));
  }

  private FileBytes(DataFile file, Storage.Ranges ranges) {
    this.file = file;
    this.ranges = ranges;
  }

  public static FileBytes open(DataFile file) {
    try {
      return new FileBytes(file, file.ranges());
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  /** A stream that opens the file at its first read and keeps it open until it is closed. */
  public static Operator scan(DataFile file, Function<FileBytes, Operator> tasks) {
    return Operators.holding(() -> open(file), tasks, FileBytes::close);
  }

  public DataFile file() {
    return file;
  }

  public long size() {
    try {
      return ranges.size();
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  /** Exactly these bytes. The numbers may come from the file itself, so they are checked first. */
  public byte[] read(long position, long length) {
    if (position < 0 || length < 0 || length > size() - position) {
      throw cutShort();
    }
    byte[] bytes = new byte[allowed(length)];
    read(position, ByteBuffer.wrap(bytes));
    return bytes;
  }

  /** Fills the rest of the buffer. */
  public void read(long position, ByteBuffer into) {
    try {
      ranges.read(position, into);
    } catch (EOFException e) {
      throw cutShort();
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  /** Checks the size of one piece that must be held whole, such as a page or a record. */
  public int allowed(long bytes) {
    long limit = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);
    if (bytes > limit) {
      throw new SplException(
              ErrorCode.LIMIT,
              file.name() + " has a single piece of more than " + (limit >> 20) + " MB")
          .hint("The file is damaged, or Java needs a larger heap.");
    }
    return (int) bytes;
  }

  public SplException cutShort() {
    return damaged("it is cut short");
  }

  public SplException damaged(String how) {
    return new SplException(ErrorCode.BAD_DATA, file.name() + " is damaged: " + how);
  }

  @Override
  public void close() {
    try {
      ranges.close();
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }
}
