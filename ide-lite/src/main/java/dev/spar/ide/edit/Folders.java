package dev.spar.ide.edit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What folders hold, for the tree and for completion. */
public final class Folders {
  /** Enough to browse, and few enough to list between two keystrokes. */
  public static final int MOST_NAMES = 2000;

  private Folders() {}

  /**
   * The names that start with a prefix, in any letter case, but not hidden ones. Folders come first
   * and end in a slash. A folder that cannot be read has none.
   */
  public static List<String> names(Path folder, String prefix) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> name.regionMatches(true, 0, prefix, 0, prefix.length()))
          .filter(name -> !name.startsWith(".") || prefix.startsWith("."))
          .limit(MOST_NAMES)
          .map(name -> Files.isDirectory(folder.resolve(name)) ? name + "/" : name)
          .sorted(
              Comparator.comparing((String name) -> !name.endsWith("/"))
                  .thenComparing(String.CASE_INSENSITIVE_ORDER))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /** Text as it stands between the quotes of a string in a script. */
  public static String escaped(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("${", "$\"+\"{");
  }
}
