package dev.spar.adapters.dataset;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.Glob;
import dev.spar.adapters.file.Storage;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files that a pattern or a folder stands for, in the order of their names. There is at least
 * one.
 */
public record FileSet(DataFile whole, List<DataFile> files, long[] bytes) {
  /**
   * Null if the name stands for a single file. A file whose own name has a wildcard is just itself.
   *
   * @param own what {@link DataFile#stat} gives for the name
   * @param isTable tells the files of a folder that hold tables from those that are passed over
   */
  public static @Nullable FileSet of(
      DataFile whole, Storage.@Nullable Entry own, Predicate<DataFile> isTable) {
    Storage storage = whole.storage();
    if (storage == null || (own == null ? !Glob.isPattern(whole.name()) : !own.isFolder())) {
      return null;
    }
    try {
      Glob pattern = own == null ? Glob.of(whole.name()) : Glob.under(whole.name());
      List<Storage.Entry> entries = new ArrayList<>(storage.list(pattern));
      if (own != null) {
        entries.removeIf(
            entry ->
                isAuxiliary(entry.name().substring(pattern.folder().length()))
                    || !isTable.test(whole.sibling(entry.name())));
      }
      if (entries.isEmpty()) {
        throw own == null
            ? new SplException(ErrorCode.IO, "no file matches " + whole.name())
            : new SplException(
                    ErrorCode.IO, "the folder " + whole.name() + " has no file of a known format")
                .hint("Name its files with a pattern, such as " + pattern.folder() + "*.log.");
      }
      entries.sort(Comparator.comparing(Storage.Entry::name));
      return new FileSet(
          whole,
          entries.stream().map(entry -> whole.sibling(entry.name())).toList(),
          entries.stream().mapToLong(Storage.Entry::bytes).toArray());
    } catch (IOException e) {
      throw whole.cannotRead(e);
    }
  }

  /** Spark and Hive keep markers and unfinished work under names that start with an underscore. */
  private static boolean isAuxiliary(String path) {
    for (String name : path.split("/")) {
      if (name.startsWith("_") && !name.contains("=")) {
        return true;
      }
    }
    return false;
  }

  /** Fails unless all the files are of one format, by what a function says of each. */
  public void requireAlike(Function<DataFile, Object> format) {
    Object first = format.apply(files.get(0));
    for (DataFile file : files) {
      if (!format.apply(file).equals(first)) {
        throw new SplException(
                ErrorCode.BAD_DATA,
                "%s has files of different formats: %s and %s".formatted(whole, files.get(0), file))
            .hint("Choose one with a pattern, such as **/*." + file.extension() + ".");
      }
    }
  }

  public int size() {
    return files.size();
  }

  /** Does some work for the number of each file, on the job's threads. */
  public void inParallel(IntConsumer work) {
    Job job = whole.job();
    int parts = Math.min(size(), 16 * job.settings().threads());
    job.inParallel(
        parts,
        part -> {
          for (int file = part; file < size(); file += parts) {
            job.checkCancelled();
            work.accept(file);
          }
        });
  }
}
