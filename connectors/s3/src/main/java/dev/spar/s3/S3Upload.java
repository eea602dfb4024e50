package dev.spar.s3;

import dev.spar.core.job.Job;
import dev.spar.core.job.Transfers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Sends a local file to an object, which appears whole or not at all. */
record S3Upload(Job job, S3Connection connection, ObjectName name) {
  private static final int PART_BYTES = 8 << 20;
  private static final int MOST_PARTS = 10_000;

  void send(Path staged) throws IOException {
    try (FileChannel file = FileChannel.open(staged)) {
      long size = file.size();
      if (size <= PART_BYTES) {
        RequestBody body = bodyOf(file, 0, size);
        connection.call(s3 -> s3.putObject(put -> put.bucket(name.bucket()).key(name.key()), body));
      } else {
        sendInParts(file, size);
      }
    }
  }

  /** The parts of an upload that is neither completed nor aborted would be stored, and charged. */
  private void sendInParts(FileChannel file, long size) throws IOException {
    String upload =
        connection
            .call(
                s3 ->
                    s3.createMultipartUpload(start -> start.bucket(name.bucket()).key(name.key())))
            .uploadId();
    boolean completed = false;
    try {
      long partBytes = Math.max(PART_BYTES, size / MOST_PARTS + 1);
      CompletedPart[] parts = new CompletedPart[(int) ((size - 1) / partBytes + 1)];
      job.inParallel(
          parts.length,
          part -> {
            long from = part * partBytes;
            parts[part] = sendPart(upload, part + 1, file, from, Math.min(partBytes, size - from));
          });
      connection.call(
          s3 ->
              s3.completeMultipartUpload(
                  end ->
                      end.bucket(name.bucket())
                          .key(name.key())
                          .uploadId(upload)
                          .multipartUpload(all -> all.parts(parts))));
      completed = true;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } finally {
      if (!completed) {
        abort(upload);
      }
    }
  }

  private CompletedPart sendPart(
      String upload, int number, FileChannel file, long from, long length) {
    try {
      RequestBody body = bodyOf(file, from, length);
      String tag =
          connection
              .call(
                  s3 ->
                      s3.uploadPart(
                          part ->
                              part.bucket(name.bucket())
                                  .key(name.key())
                                  .uploadId(upload)
                                  .partNumber(number),
                          body))
              .eTag();
      return CompletedPart.builder().partNumber(number).eTag(tag).build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RequestBody bodyOf(FileChannel file, long from, long length) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(length)];
    Transfers.read(file, from, ByteBuffer.wrap(bytes));
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes), length, "application/octet-stream");
  }

  private void abort(String upload) throws IOException {
    try {
      connection.callEvenIfCancelled(
          s3 ->
              s3.abortMultipartUpload(
                  abort -> abort.bucket(name.bucket()).key(name.key()).uploadId(upload)));
    } catch (IOException e) {
      throw new IOException(
          "the upload failed, and its parts could not be deleted: " + e.getMessage(), e);
    }
  }
}
