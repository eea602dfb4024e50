package dev.spar.adapters.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.AccessPolicy.Permission;
import dev.spar.core.job.Disk;
import dev.spar.core.job.Job;
import dev.spar.core.value.Charsets;
import dev.spar.core.value.Opaque;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code file()} gives: a name and a charset. Making one opens nothing. */
public final class DataFile implements Opaque {
  /** Bytes that are not a local file, and can only be read. */
  @FunctionalInterface
  public interface Content {
    InputStream open() throws IOException;

    /** The charset that came with the bytes that were last opened, if any did. */
    default @Nullable Charset charset() {
      return null;
    }
  }

  /**
   * The longest that a file system's clock stands still, with and without fractions of a second.
   */
  private static final long TICK_MILLIS = 50;

  private static final long COARSE_TICK_MILLIS = 2000;

  private final Job job;
  private final String name;
  private final @Nullable Charset charset;
  private final Storage storage;
  private final @Nullable Content content;
  private @Nullable PipeCopy pipe;
  private @Nullable ReadingRules stated;

  private DataFile(
      Job job, String name, @Nullable Charset charset, Storage storage, @Nullable Content content) {
    this.job = job;
    this.name = name;
    this.charset = charset;
    this.storage = storage;
    this.content = content;
  }

  private static @Nullable Charset charsetNamed(@Nullable String name) {
    return name == null || name.isEmpty() ? null : Charsets.named(name);
  }

  /** What a script means by a name: standard input, a file in another storage, or a local one. */
  public static DataFile named(Job job, String name, @Nullable String charset) {
    return name.equals(StandardInput.NAME)
        ? readOnly(job, name, charset, StandardInput.of(job))
        : new DataFile(job, name, charsetNamed(charset), Storage.of(job, name), null);
  }

  /** Another file of the same storage, charset and rules. */
  public DataFile sibling(String otherName) {
    DataFile other = new DataFile(job, otherName, charset, storage, null);
    other.stated = stated;
    return other;
  }

  public static DataFile local(Job job, String name, @Nullable String charset) {
    return new DataFile(job, name, charsetNamed(charset), new LocalStorage(job), null);
  }

  /** The name appears in plans and messages, so it must hold no secret. */
  public static DataFile readOnly(Job job, String name, @Nullable String charset, Content content) {
    return new DataFile(job, name, charsetNamed(charset), new LocalStorage(job), content);
  }

  /** The same file, to be read by other rules. */
  public DataFile readBy(ReadingRules rules) {
    DataFile same = new DataFile(job, name, charset, storage, content);
    same.pipe = pipe;
    same.stated = rules;
    return same;
  }

  public ReadingRules rules() {
    return stated != null ? stated : ReadingRules.of(job.settings());
  }

  public Job job() {
    return job;
  }

  /** The name as the script gave it. */
  public String name() {
    return name;
  }

  /** The charset that was named, else that of the content, else the configured one, else UTF-8. */
  public Charset charset() {
    Charset known = charset == null && content != null ? content.charset() : charset;
    if (known != null) {
      return known;
    }
    String configured = job.settings().get("spl.charset");
    return configured == null ? UTF_8 : Charsets.named(configured);
  }

  /** Null unless the script named one. */
  public @Nullable String namedCharset() {
    return charset == null ? null : charset.name();
  }

  public boolean isLocal() {
    return content == null && !isRemote();
  }

  /** Whether it lies in a storage other than the local disk. */
  public boolean isRemote() {
    return !(storage instanceof LocalStorage);
  }

  /** Null if it is only a stream of bytes. */
  public @Nullable Storage storage() {
    return content == null ? storage : null;
  }

  /** Null if it is missing, or only a stream of bytes. */
  public Storage.@Nullable Entry stat() {
    try {
      return content == null ? storage.stat(name) : null;
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  /** Whether its name ends in {@code .gz}. Only text is compressed and expanded on that account. */
  public boolean isCompressed() {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** In lower case and without the dot, passing over {@code .gz}; empty if there is none. */
  public String extension() {
    if (content instanceof StandardInput input) {
      try {
        return input.extension();
      } catch (IOException e) {
        throw cannotRead(e);
      }
    }
    String plain = name.substring(0, name.length() - (isCompressed() ? 3 : 0));
    int dot = plain.lastIndexOf('.');
    boolean inFolder = dot < plain.lastIndexOf('/') || dot < plain.lastIndexOf('\\');
    return dot < 0 || inFolder ? "" : plain.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** Its path, if it is a local file that the script may read. */
  public Path readable() {
    requireLocal();
    Path path = job.readable(name);
    try {
      JointCommit.recover(job, path);
      if (job.access().permissions().contains(Permission.WRITE) && !job.isExplaining()) {
        AppendJournal.recover(this, AtomicWrite.followLinks(path));
      }
    } catch (IOException e) {
      throw cannotRead(e);
    }
    return path;
  }

  /** Its path, if it is a local file that the script may write. Write with {@link AtomicWrite}. */
  public Path writable() {
    requireLocal();
    return job.writable(name);
  }

  /** Fails unless the script may replace it. */
  public void requireWritable() {
    if (isRemote()) {
      job.access().require(Permission.WRITE);
    } else {
      writable();
    }
  }

  private void requireLocal() {
    if (isRemote()) {
      throw new SplException(
          ErrorCode.UNSUPPORTED,
          name + " is not a local file: it can be read and replaced, but not changed in place");
    } else if (content != null) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, name + " is not a local file: it can only be read");
    }
  }

  /** Whether it is a pipe, a terminal or the like, which is written to but never replaced. */
  static boolean isDevice(Path path) {
    try {
      return Files.exists(path) && Files.readAttributes(path, BasicFileAttributes.class).isOther();
    } catch (IOException gone) {
      return false;
    }
  }

  /** Its bytes as they are stored, unbuffered. A pipe gives the same bytes each time. */
  public InputStream open() {
    try {
      if (content != null) {
        return content.open();
      }
      Path path = isLocal() ? readable() : null;
      return path != null && isDevice(path) ? pipe(path).open() : storage.stream(name);
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  private synchronized PipeCopy pipe(Path path) throws IOException {
    if (pipe == null) {
      pipe = PipeCopy.of(path, job);
    }
    return pipe;
  }

  /** The length of a local file, which is open, without any append that has not ended. */
  public static long wholeLength(Path path, FileChannel open) throws IOException {
    return AppendJournal.wholeLength(AtomicWrite.followLinks(path), open);
  }

  /** Its bytes for random access, in a copy if it is only a stream. */
  public Storage.Ranges ranges() throws IOException {
    return isRemote() || (isLocal() && !isDevice(readable()))
        ? storage.open(name)
        : Storage.Ranges.of(Disk.of(job).open(temporaryCopy()));
  }

  /** A path for random access: its own, or that of a fresh copy which lasts until the job ends. */
  public Path seekable() {
    Path path = isLocal() ? readable() : null;
    return path == null || isDevice(path) ? temporaryCopy() : path;
  }

  /** A copy of its bytes, which lasts until the job ends. */
  public Path temporaryCopy() {
    Path copy = job.temporaryFile();
    try (InputStream in = open();
        OutputStream out = Files.newOutputStream(copy)) {
      in.transferTo(out);
      return copy;
    } catch (IOException e) {
      throw cannotRead(e);
    }
  }

  /**
   * Something that stays equal only while the file is unchanged. Null if it is no regular file, or
   * changed so lately that another change might get the same time.
   */
  public static @Nullable Object version(Path path) {
    try {
      BasicFileAttributes stored = Files.readAttributes(path, BasicFileAttributes.class);
      long changed = stored.lastModifiedTime().toMillis();
      long tick = changed % 1000 == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
      return stored.isRegularFile() && System.currentTimeMillis() - changed > tick
          ? Arrays.asList(path, stored.fileKey(), stored.size(), stored.lastModifiedTime())
          : null;
    } catch (IOException missing) {
      return null;
    }
  }

  /** For estimates: its length in bytes, or 0 if it is missing or only a stream. */
  public long estimatedBytes() {
    if (isLocal()) {
      return readable().toFile().length();
    }
    Storage.Entry entry = stat();
    return entry == null ? 0 : entry.bytes();
  }

  public SplException cannotRead(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return undecodable(name, cause);
    }
    return new SplException(ErrorCode.IO, "cannot read " + name + ": " + reason(cause), cause);
  }

  /** The failure for bytes that are not text in the file's charset, at a place such as a line. */
  public SplException undecodable(String place, @Nullable Throwable cause) {
    return new SplException(
            ErrorCode.BAD_DATA, place + ": the bytes are not text in charset " + charset(), cause)
        .hint("Name the file's charset, as in file(\"" + name + "\":\"windows-1252\").");
  }

  public SplException cannotWrite(IOException cause) {
    return new SplException(ErrorCode.IO, "cannot write " + name + ": " + reason(cause), cause);
  }

  private String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "there is no such file";
    } else if (failure instanceof AccessDeniedException) {
      return "permission is denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    } else if (failure instanceof CharacterCodingException) {
      return "the text has a character that charset " + charset() + " cannot encode";
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    return reason == null ? "input or output failed" : reason;
  }

  @Override
  public String kind() {
    return "a file";
  }

  @Override
  public String toString() {
    return name;
  }
}
