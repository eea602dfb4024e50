package dev.spar.s3;

import dev.spar.adapters.file.Glob;
import dev.spar.adapters.file.Storage;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Buckets as a storage. A folder is the common start of some keys, up to a slash.
 *
 * <p>S3 cannot swap folders. So while one is being replaced it holds a marker, which keeps other
 * writers out and makes readers fail rather than see a part of the new files, or old and new.
 */
final class S3Storage implements Storage {
  private static final String MARKER = "_SPAR_WRITING";

  private final Job job;
  private final S3Connection connection;

  S3Storage(Job job) {
    this.job = job;
    connection = new S3Connection(job);
  }

  @Override
  public @Nullable Entry stat(String name) throws IOException {
    ObjectName object = ObjectName.of(name);
    boolean namesFolder = object.key().isEmpty() || object.key().endsWith("/");
    if (object.key().contains("*")) {
      return null;
    }
    HeadObjectResponse head = namesFolder ? null : head(object);
    if (head != null) {
      return new Entry(name, head.contentLength(), head.lastModified().toEpochMilli(), false);
    }
    String folder = namesFolder ? object.key() : object.key() + "/";
    ListObjectsV2Response first =
        connection.call(
            s3 -> s3.listObjectsV2(list -> list.bucket(object.bucket()).prefix(folder).maxKeys(1)));
    return first.contents().isEmpty() ? null : new Entry(name, 0, 0, true);
  }

  private @Nullable HeadObjectResponse head(ObjectName name) throws IOException {
    try {
      return connection.call(
          s3 -> s3.headObject(head -> head.bucket(name.bucket()).key(name.key())));
    } catch (S3Connection.Refusal e) {
      if (e.status != S3Connection.NOT_FOUND) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public List<Entry> list(Glob pattern) throws IOException {
    ObjectName folder = ObjectName.of(pattern.folder());
    requireNoWriteAround(folder);
    List<Entry> found = new ArrayList<>();
    for (S3Object object : objectsFrom(ObjectName.of(pattern.prefix()))) {
      String path = object.key().substring(folder.key().length());
      if (path.endsWith("/" + MARKER) || path.equals(MARKER)) {
        String written = path.substring(0, Math.max(0, path.lastIndexOf('/')));
        if (written.isEmpty() || pattern.mayMatchIn(written)) {
          throw beingWritten(folder.withKey(object.key()));
        }
      } else if (pattern.matches(path)) {
        found.add(
            new Entry(
                pattern.folder() + path,
                object.size(),
                object.lastModified().toEpochMilli(),
                false));
      }
    }
    requireNoWriteAround(folder);
    return found;
  }

  /** A write may be replacing the folder itself, or the table that it is a partition of. */
  private void requireNoWriteAround(ObjectName folder) throws IOException {
    for (String key = folder.key(); !key.isEmpty(); key = parentIfPartition(key)) {
      if (head(folder.withKey(key + MARKER)) != null) {
        throw beingWritten(folder.withKey(key + MARKER));
      }
    }
  }

  private static String parentIfPartition(String folder) {
    int start = folder.lastIndexOf('/', folder.length() - 2) + 1;
    return folder.indexOf('=', start) < 0 ? "" : folder.substring(0, start);
  }

  private static IOException beingWritten(ObjectName marker) {
    return new IOException(
        "a write to the folder has not ended. If it never will, delete "
            + marker
            + " and write the folder again");
  }

  /** The objects whose keys start so, but for those that only stand for folders. */
  private List<S3Object> objectsFrom(ObjectName prefix) throws IOException {
    List<S3Object> objects = new ArrayList<>();
    String token = null;
    do {
      ListObjectsV2Request request =
          ListObjectsV2Request.builder()
              .bucket(prefix.bucket())
              .prefix(prefix.key())
              .continuationToken(token)
              .build();
      ListObjectsV2Response page = connection.call(s3 -> s3.listObjectsV2(request));
      page.contents().stream().filter(object -> !object.key().endsWith("/")).forEach(objects::add);
      token = page.nextContinuationToken();
    } while (token != null);
    return objects;
  }

  @Override
  public S3Ranges open(String name) throws IOException {
    ObjectName object = ObjectName.of(name);
    return S3Ranges.open(connection, requireKey(object));
  }

  private static ObjectName requireKey(ObjectName name) throws IOException {
    if (name.key().isEmpty() || name.key().endsWith("/")) {
      throw new IOException("it is a folder");
    }
    return name;
  }

  @Override
  public InputStream stream(String name) throws IOException {
    return open(name).stream();
  }

  @Override
  public void commit(Path staged, String name) throws IOException {
    job.access().require(AccessPolicy.Permission.WRITE);
    new S3Upload(job, connection, requireKey(ObjectName.of(name))).send(staged);
  }

  @Override
  public FolderWrite replaceFolder(Glob pattern) throws IOException {
    job.access().require(AccessPolicy.Permission.WRITE);
    ObjectName folder = ObjectName.of(pattern.folder());
    if (folder.key().isEmpty()) {
      throw new IOException("a whole bucket cannot be replaced: name a folder in it");
    }
    requireNoWriteAround(folder);
    Replacement write = new Replacement(folder);
    try {
      write.findOldFiles(pattern);
      return write;
    } catch (IOException | RuntimeException e) {
      write.close();
      throw e;
    }
  }

  /** The new files have other names than the old, which are deleted only when all have arrived. */
  private final class Replacement implements FolderWrite {
    private final ObjectName folder;
    private final ObjectName marker;
    private final Set<String> old = new HashSet<>();
    private final Queue<String> fresh = new ConcurrentLinkedQueue<>();
    private boolean committing;

    Replacement(ObjectName folder) throws IOException {
      this.folder = folder;
      marker = folder.withKey(folder.key() + MARKER);
      connection.call(
          s3 ->
              s3.putObject(
                  put -> put.bucket(marker.bucket()).key(marker.key()).ifNoneMatch("*"),
                  RequestBody.empty()));
    }

    void findOldFiles(Glob pattern) throws IOException {
      for (S3Object object : objectsFrom(folder)) {
        String path = object.key().substring(folder.key().length());
        if (!path.equals(MARKER)) {
          if (!pattern.owns(path)) {
            throw pattern.inTheWay(path);
          }
          old.add(object.key());
        }
      }
    }

    @Override
    public String place(String path) {
      fresh.add(folder.key() + path);
      return folder + path;
    }

    /** If this fails the marker stays, since the folder then holds old files beside the new. */
    @Override
    public void commit() throws IOException {
      committing = true;
      fresh.forEach(old::remove);
      deleteWithMarker(old);
    }

    @Override
    public void close() throws IOException {
      if (!committing) {
        deleteWithMarker(fresh);
      }
    }

    private void deleteWithMarker(Collection<String> keys) throws IOException {
      for (String key : Stream.concat(keys.stream(), Stream.of(marker.key())).toList()) {
        connection.callEvenIfCancelled(
            s3 -> s3.deleteObject(one -> one.bucket(folder.bucket()).key(key)));
      }
    }
  }
}
