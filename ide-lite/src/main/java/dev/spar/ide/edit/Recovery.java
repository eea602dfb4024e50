package dev.spar.ide.edit;

import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import dev.spar.parser.SplxFormat;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of each script with unsaved edits. A console locks a folder of its own for them, so
 * the copies in a folder that nobody has locked are those that a crash left.
 */
public final class Recovery implements AutoCloseable {
  private static final String LOCK = "lock";

  private record Draft(Grid grid, String path, String fingerprint) {}

  private final Path root;
  private final Path folder;
  private final FileChannel lock;
  private final Consumer<IOException> failed;
  private final Map<Document, Path> copies = new HashMap<>();

  /** What each copy is yet to become; empty where it is to be deleted. */
  private final Map<Path, Optional<Draft>> pending = new ConcurrentHashMap<>();

  private final ExecutorService writer = Background.thread("spar-recovery");

  /** The listener hears, on another thread, of each copy that cannot be written. */
  public Recovery(Path root, Consumer<IOException> failed) throws IOException {
    this.root = root;
    this.failed = failed;
    folder = SafeFiles.privateFolder(root.resolve(UUID.randomUUID().toString()));
    lock =
        FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    lock.lock();
  }

  /** Keeps a document's copy up to date from now on. */
  public void watch(Document document) {
    copies.put(document, folder.resolve(UUID.randomUUID() + ".draft"));
    document.onChange(() -> update(document));
    update(document);
  }

  /** Deletes the copy of a document that was closed on purpose. */
  public void forget(Document document) {
    Path copy = copies.remove(document);
    if (copy != null) {
      schedule(copy, Optional.empty());
    }
  }

  private void update(Document document) {
    Path copy = copies.get(document);
    if (copy != null) {
      schedule(copy, document.isModified() ? Optional.of(draftOf(document)) : Optional.empty());
    }
  }

  private static Draft draftOf(Document document) {
    ScriptFile file = document.file();
    Grid grid = document.sheet().grid();
    return file == null
        ? new Draft(grid, "", "")
        : new Draft(grid, file.path().toString(), file.fingerprint());
  }

  private void schedule(Path copy, Optional<Draft> draft) {
    if (pending.put(copy, draft) == null) {
      writer.execute(
          () -> {
            try {
              write(copy, Objects.requireNonNull(pending.remove(copy)).orElse(null));
            } catch (IOException e) {
              failed.accept(e);
            }
          });
    }
  }

  private static void write(Path copy, @Nullable Draft draft) throws IOException {
    if (draft == null) {
      Files.deleteIfExists(copy);
      return;
    }
    Properties entries = new Properties();
    entries.setProperty("script", Base64.getEncoder().encodeToString(SplxFormat.write(draft.grid)));
    entries.setProperty("file", draft.path);
    entries.setProperty("fingerprint", draft.fingerprint);
    SafeFiles.store(copy, entries);
  }

  /** Takes over the scripts that crashed consoles left, and watches them. */
  public List<Document> recover(Charset charset) throws IOException {
    List<Document> documents = new ArrayList<>();
    for (Path other : list(root)) {
      if (!other.equals(folder) && isAbandoned(other)) {
        for (Path left : list(other)) {
          Document document = read(left, charset);
          if (document != null) {
            copies.put(document, Files.move(left, folder.resolve(left.getFileName())));
            document.onChange(() -> update(document));
            documents.add(document);
          }
        }
        deleteIfUnused(other);
      }
    }
    return documents;
  }

  private static boolean isAbandoned(Path other) {
    try (FileChannel channel = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** Null for a file that is no copy, or is damaged. */
  private static @Nullable Document read(Path copy, Charset charset) {
    Properties entries =
        copy.toString().endsWith(".draft") ? SafeFiles.load(copy) : new Properties();
    try {
      Grid grid = SplxFormat.read(Base64.getDecoder().decode(entries.getProperty("script", "")));
      String path = entries.getProperty("file", "");
      return Document.unsaved(
          Sheet.of(grid),
          path.isEmpty()
              ? null
              : new ScriptFile(Path.of(path), charset, entries.getProperty("fingerprint", "")));
    } catch (ScriptFormatException | IllegalArgumentException e) {
      return null;
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private static void deleteIfUnused(Path folder) throws IOException {
    if (list(folder).equals(List.of(folder.resolve(LOCK)))) {
      Files.delete(folder.resolve(LOCK));
      Files.delete(folder);
    }
  }

  /** Finishes writing. The copies of documents that were not forgotten stay, to be recovered. */
  @Override
  public void close() throws IOException {
    CompletableFuture.runAsync(() -> {}, writer).join();
    writer.shutdown();
    lock.close();
    deleteIfUnused(folder);
  }
}
