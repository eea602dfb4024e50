package dev.spar.ide.edit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the console remembers from one day to the next. */
public final class Preferences {
  private static final int MOST_RECENT = 10;

  private final Path file;

  public Preferences(Path file) {
    this.file = file;
  }

  public boolean isDark() {
    return SafeFiles.load(file).getProperty("theme", "").equals("dark");
  }

  public void setDark(boolean dark) {
    change(entries -> entries.setProperty("theme", dark ? "dark" : "light"));
  }

  /** Whether the tree of files and data sources is in view. */
  public boolean showsData() {
    return !SafeFiles.load(file).getProperty("data", "").equals("hidden");
  }

  public void setShowsData(boolean shown) {
    change(entries -> entries.setProperty("data", shown ? "shown" : "hidden"));
  }

  /** The latest first; only those that still exist. */
  public List<Path> recentFiles() {
    Properties entries = SafeFiles.load(file);
    return IntStream.range(0, MOST_RECENT)
        .mapToObj(i -> new File(entries.getProperty("recent." + i, "")))
        .filter(File::isFile)
        .map(File::toPath)
        .distinct()
        .toList();
  }

  public void addRecent(Path script) {
    List<Path> recent =
        Stream.concat(Stream.of(script), recentFiles().stream())
            .distinct()
            .limit(MOST_RECENT)
            .toList();
    change(
        entries -> {
          for (int i = 0; i < recent.size(); i++) {
            entries.setProperty("recent." + i, recent.get(i).toString());
          }
        });
  }

  private void change(Consumer<Properties> change) {
    Properties entries = SafeFiles.load(file);
    change.accept(entries);
    try {
      SafeFiles.store(file, entries);
    } catch (IOException e) {
      // A console that cannot remember its theme still works; nothing of the user's is lost.
    }
  }
}
