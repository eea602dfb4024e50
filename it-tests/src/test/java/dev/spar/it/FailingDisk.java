package dev.spar.it;

import dev.spar.core.job.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/** Tells a listener of each call before making it. Every write stops halfway, as it may. */
final class FailingDisk extends Disk {
  interface Listener {
    /** {@code grows} if the call may need room. */
    void before(boolean grows) throws IOException;
  }

  private final Listener listener;

  FailingDisk(Listener listener) {
    this.listener = listener;
  }

  private synchronized void call(boolean grows) throws IOException {
    listener.before(grows);
  }

  @Override
  public FileChannel open(Path path, OpenOption... options) throws IOException {
    call(false);
    return new Watched(super.open(path, options));
  }

  @Override
  public void move(Path from, Path to) throws IOException {
    call(false);
    super.move(from, to);
  }

  private final class Watched extends FileChannel {
    private static final int SHORTEST_HALVED = 20_000;
    private final FileChannel real;

    Watched(FileChannel real) {
      this.real = real;
    }

    private static int half(long count) {
      return (int) (count < SHORTEST_HALVED ? count : count / 2);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      call(false);
      return real.read(into);
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
      call(false);
      return real.read(into, position);
    }

    @Override
    public long read(ByteBuffer[] into, int offset, int length) throws IOException {
      return read(into[offset]);
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      int count = write(bytes, real.position());
      real.position(real.position() + count);
      return count;
    }

    @Override
    public int write(ByteBuffer bytes, long position) throws IOException {
      call(position + bytes.remaining() > real.size());
      int count = real.write(bytes.slice(bytes.position(), half(bytes.remaining())), position);
      bytes.position(bytes.position() + count);
      return count;
    }

    @Override
    public long write(ByteBuffer[] bytes, int offset, int length) throws IOException {
      return write(bytes[offset]);
    }

    @Override
    public long position() throws IOException {
      return real.position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
      real.position(position);
      return this;
    }

    @Override
    public long size() throws IOException {
      return real.size();
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
      call(false);
      real.truncate(size);
      return this;
    }

    @Override
    public void force(boolean metaData) throws IOException {
      call(false);
      real.force(metaData);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel to) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate((int) count);
      read(bytes, position);
      return to.write(bytes.flip());
    }

    @Override
    public long transferFrom(ReadableByteChannel from, long position, long count)
        throws IOException {
      call(true);
      return real.transferFrom(from, position, count);
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
      call(false);
      return real.map(mode, position, size);
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
      call(false);
      return real.lock(position, size, shared);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
      call(false);
      return real.tryLock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
      real.close();
    }
  }
}
