package dev.spar.adapters.file;

import dev.spar.core.job.Disk;
import dev.spar.core.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The local disk. Locks, appends and their journals exist only here. */
record LocalStorage(Job job) implements Storage {
  @Override
  public @Nullable Entry stat(String name) throws IOException {
    Path path = job.readable(name);
    Entry found = entry(name, path);
    if (found != null) {
      return found;
    }
    JointCommit.recover(job, path);
    LocalFolderWrite.recover(job, name);
    return entry(name, path);
  }

  private static @Nullable Entry entry(String name, Path path) throws IOException {
    try {
      BasicFileAttributes stored = Files.readAttributes(path, BasicFileAttributes.class);
      return new Entry(
          name, stored.size(), stored.lastModifiedTime().toMillis(), stored.isDirectory());
    } catch (FileSystemException e) {
      if (e instanceof AccessDeniedException) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public List<Entry> list(Glob pattern) throws IOException {
    Path top = job.readable(pattern.folder());
    if (!Files.exists(top)) {
      LocalFolderWrite.recover(job, pattern.folder());
    }
    Map<Path, Entry> found = new HashMap<>();
    if (Files.isDirectory(top)) {
      walk(pattern, "", List.of(top.toRealPath()), found);
    }
    return new ArrayList<>(found.values());
  }

  /**
   * Follows links, but not in a circle. A file that a linked folder shows a second time counts
   * once.
   *
   * @param trail the real paths of the folder and of those through which it was reached
   * @param found by the real path of a file's folder and its own name
   */
  private void walk(Glob pattern, String prefix, List<Path> trail, Map<Path, Entry> found)
      throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(trail.get(trail.size() - 1))) {
      listing.forEach(children::add);
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getCause());
    }
    for (Path child : children) {
      job.checkCancelled();
      String path = prefix + child.getFileName();
      boolean matches = pattern.matches(path);
      boolean mayHoldMatches = pattern.mayMatchIn(path);
      String name = pattern.folder() + path;
      Entry entry = matches || mayHoldMatches ? entry(name, child) : null;
      if (entry != null && entry.isFolder() && mayHoldMatches) {
        Path real = job.readable(name).toRealPath();
        if (!trail.contains(real)) {
          walk(pattern, path + "/", Stream.concat(trail.stream(), Stream.of(real)).toList(), found);
        }
      } else if (matches && (entry == null ? Files.isSymbolicLink(child) : !entry.isFolder())) {
        job.readable(name);
        // A link that leads nowhere is listed, so that reading it says so.
        found.merge(
            child,
            entry == null ? new Entry(name, 0, 0, false) : entry,
            (first, second) -> preferred(first, second, trail.get(0), child, pattern));
      }
    }
  }

  /** Of two names of a file, the one without a link; else the earlier. */
  private static Entry preferred(Entry first, Entry second, Path top, Path file, Glob pattern) {
    Comparator<Entry> linkedLast =
        Comparator.comparing(
            entry -> !top.resolve(entry.name().substring(pattern.folder().length())).equals(file));
    return Collections.min(List.of(first, second), linkedLast.thenComparing(Entry::name));
  }

  @Override
  public Ranges open(String name) throws IOException {
    return Ranges.of(Disk.of(job).open(job.readable(name)));
  }

  /** It ends before any append that has not ended. */
  @Override
  public InputStream stream(String name) throws IOException {
    Path path = job.readable(name);
    Path target = AtomicWrite.followLinks(path);
    if (!Files.exists(AppendJournal.of(target))) {
      return Files.newInputStream(path);
    }
    try (FileChannel unfinished = FileChannel.open(path)) {
      return BoundedInputStream.builder()
          .setMaxCount(AppendJournal.wholeLength(target, unfinished))
          .setPath(path)
          .get();
    }
  }

  /** The staged file must lie on the same file system. */
  @Override
  public void commit(Path staged, String name) throws IOException {
    Disk.of(job).move(staged, AtomicWrite.followLinks(job.writable(name)));
  }

  @Override
  public FolderWrite replaceFolder(Glob pattern) throws IOException {
    return LocalFolderWrite.begin(job, pattern);
  }
}
