package dev.spar.s3;

import dev.spar.adapters.file.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * One version of an object, read in ranges. Each range is a request of its own, so the SDK retries
 * one that breaks off. The first fetches the object's end, where a footer is, and so all of a small
 * object.
 */
final class S3Ranges implements Storage.Ranges {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int LARGEST_BLOCK_BYTES = 8 << 20;

  private final S3Connection connection;
  private final ObjectName name;
  private final long size;
  private final byte[] tail;
  private final @Nullable String version;

  private S3Ranges(
      S3Connection connection, ObjectName name, long size, byte[] tail, @Nullable String version) {
    this.connection = connection;
    this.name = name;
    this.size = size;
    this.tail = tail;
    this.version = version;
  }

  static S3Ranges open(S3Connection connection, ObjectName name) throws IOException {
    try {
      ResponseBytes<GetObjectResponse> end = get(connection, name, "-" + TAIL_BYTES, null);
      byte[] tail = end.asByteArrayUnsafe();
      String range = end.response().contentRange();
      long size =
          range == null ? tail.length : Long.parseLong(range.substring(range.indexOf('/') + 1));
      return new S3Ranges(connection, name, size, tail, end.response().eTag());
    } catch (S3Connection.Refusal e) {
      if (e.status != S3Connection.RANGE_NOT_SATISFIABLE) {
        throw e;
      }
      return new S3Ranges(connection, name, 0, new byte[0], null);
    } catch (NumberFormatException e) {
      throw new IOException("the store did not tell its size", e);
    }
  }

  private static ResponseBytes<GetObjectResponse> get(
      S3Connection connection, ObjectName name, String range, @Nullable String version)
      throws IOException {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(name.bucket())
            .key(name.key())
            .range("bytes=" + range)
            .ifMatch(version)
            .build();
    return connection.call(s3 -> s3.getObject(request, S3Ranges::whole));
  }

  /** The JDK's client ends a body that was cut short without a word, so its length is checked. */
  private static ResponseBytes<GetObjectResponse> whole(
      GetObjectResponse response, InputStream body) {
    try {
      byte[] bytes = body.readAllBytes();
      if (response.contentLength() != null && bytes.length != response.contentLength()) {
        throw new EOFException();
      }
      return ResponseBytes.fromByteArrayUnsafe(response, bytes);
    } catch (IOException e) {
      throw RetryableException.create("the answer broke off", e);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    long end = position + into.remaining();
    if (position < 0 || end > size) {
      throw new EOFException();
    }
    long tailStart = size - tail.length;
    long fetchedEnd = Math.max(position, Math.min(end, tailStart));
    if (fetchedEnd > position) {
      byte[] bytes =
          get(connection, name, position + "-" + (fetchedEnd - 1), version).asByteArrayUnsafe();
      if (bytes.length != fetchedEnd - position) {
        throw new IOException("the store sent another range than was asked for");
      }
      into.put(bytes);
    }
    if (into.hasRemaining()) {
      into.put(tail, (int) (fetchedEnd - tailStart), into.remaining());
    }
  }

  /** All its bytes, in blocks that grow, since many readers want only a header. */
  InputStream stream() {
    return new InputStream() {
      private ByteBuffer block = ByteBuffer.allocate(0);
      private long fetched;

      @Override
      public int read() throws IOException {
        return fill() ? block.get() & 0xFF : -1;
      }

      @Override
      public int read(byte[] into, int from, int length) throws IOException {
        if (length > 0 && !fill()) {
          return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, from, count);
        return count;
      }

      private boolean fill() throws IOException {
        if (!block.hasRemaining() && fetched < size) {
          long wanted = Math.min(LARGEST_BLOCK_BYTES, Math.max(TAIL_BYTES, 4 * fetched));
          ByteBuffer next = ByteBuffer.allocate((int) Math.min(wanted, size - fetched));
          S3Ranges.this.read(fetched, next);
          block = next.flip();
          fetched += block.remaining();
        }
        return block.hasRemaining();
      }
    };
  }

  @Override
  public void close() {}
}
