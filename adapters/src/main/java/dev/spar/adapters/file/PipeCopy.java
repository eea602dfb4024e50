package dev.spar.adapters.file;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.spar.core.job.Disk;
import dev.spar.core.job.Job;
import dev.spar.core.job.Transfers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Lets a pipe, which gives each byte once, be read many times. What any reader takes from it is
 * kept in a temporary file until the job ends.
 */
final class PipeCopy implements DataFile.Content {
  private final Job job;
  private final InputStream pipe;
  private final FileChannel copy;
  private long copied;
  private boolean ended;

  /** A job's copies of pipes that have no name of their own, such as its standard input. */
  private static final class Unnamed {
    final Map<Object, PipeCopy> copies = new HashMap<>();
  }

  PipeCopy(InputStream pipe, Job job) throws IOException {
    this.job = job;
    this.pipe = pipe;
    job.own(pipe);
    copy = Disk.of(job).open(job.temporaryFile(), READ, WRITE);
    job.own(copy);
  }

  /** A named pipe may be filled again, so it is opened anew; an unnamed one is filled only once. */
  static PipeCopy of(Path path, Job job) throws IOException {
    if (!Files.isSymbolicLink(path)) {
      return new PipeCopy(Files.newInputStream(path), job);
    }
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    Map<Object, PipeCopy> copies = job.service(Unnamed.class, Unnamed::new).copies;
    synchronized (copies) {
      PipeCopy known = copies.get(Objects.requireNonNullElse(key, path));
      if (known == null) {
        known = new PipeCopy(Files.newInputStream(path), job);
        copies.put(Objects.requireNonNullElse(key, path), known);
      }
      return known;
    }
  }

  @Override
  public InputStream open() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int from, int length) throws IOException {
        int count = length == 0 ? 0 : readAt(position, into, from, length);
        position += Math.max(0, count);
        return count;
      }
    };
  }

  private synchronized int readAt(long position, byte[] into, int from, int length)
      throws IOException {
    job.checkCancelled();
    if (position < copied) {
      int count = (int) Math.min(length, copied - position);
      Transfers.read(copy, position, ByteBuffer.wrap(into, from, count));
      return count;
    }
    int count = ended ? -1 : pipe.read(into, from, length);
    ended = count < 0;
    if (count > 0) {
      try {
        Transfers.write(copy, copied, ByteBuffer.wrap(into, from, count));
      } catch (IOException lost) {
        pipe.close(); // No later reader may go on past the gap.
        throw lost;
      }
      copied += count;
    }
    return count;
  }
}
