package dev.spar.adapters.file;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A pattern of file names. Within a name {@code *} is any text and {@code ?} any character; a name
 * that is {@code **} is any number of folders. No wildcard matches the dot that starts a hidden
 * name. Paths here start in the pattern's {@link #folder}, and have {@code /} between their names.
 */
public final class Glob {
  private static final String ANY_FOLDERS = "**";

  private final String folder;
  private final List<String> names;
  private final List<Pattern> patterns;

  private Glob(String folder, List<String> names) {
    this.folder = folder;
    this.names = names;
    patterns = names.stream().map(Glob::compile).toList();
  }

  public static boolean isPattern(String name) {
    return firstWildcard(name) < name.length();
  }

  public static Glob of(String pattern) {
    String text = pattern.replace(File.separatorChar, '/');
    int start = text.lastIndexOf('/', firstWildcard(text)) + 1;
    List<String> names = new ArrayList<>(List.of(text.substring(start).split("/+")));
    if (names.get(names.size() - 1).equals(ANY_FOLDERS)) {
      names.add("*");
    }
    return new Glob(text.substring(0, start), names);
  }

  /** All that is in a folder, at any depth. */
  public static Glob under(String folder) {
    String text = folder.replace(File.separatorChar, '/');
    return new Glob(text.endsWith("/") ? text : text + "/", List.of(ANY_FOLDERS, "*"));
  }

  private static int firstWildcard(String text) {
    int at = 0;
    while (at < text.length() && text.charAt(at) != '*' && text.charAt(at) != '?') {
      at++;
    }
    return at;
  }

  private static Pattern compile(String name) {
    StringBuilder regex = new StringBuilder(name.startsWith(".") ? "" : "(?!\\.)");
    String[] literals = name.split("\\*+", -1);
    for (int i = 0; i < literals.length; i++) {
      String literal = Pattern.quote(literals[i]).replace("?", "\\E.\\Q");
      // The first place where an inner part fits is as good as any, so the match never goes back.
      regex.append(i == 0 ? "" : i < literals.length - 1 ? "(?>.*?" : "(?:.*").append(literal);
      regex.append(i == 0 ? "" : ")");
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  /** The folders before the first wildcard, with their final slash; empty if there are none. */
  public String folder() {
    return folder;
  }

  /** All the text before the first wildcard. */
  public String prefix() {
    return folder + names.get(0).substring(0, firstWildcard(names.get(0)));
  }

  /** The patterns of the names that follow the folder. The last is that of the files. */
  public List<String> names() {
    return names;
  }

  public boolean matches(String path) {
    return reached(path).get(names.size());
  }

  /** Whether a file in this folder, at any depth, could match. */
  public boolean mayMatchIn(String path) {
    return reached(path).previousSetBit(names.size() - 1) >= 0;
  }

  /** Whether a write to the pattern may delete this file: a match, or a marker or checksum. */
  public boolean owns(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    return matches(path)
        || name.equals("_SUCCESS")
        || name.equals(".DS_Store")
        || (name.startsWith(".") && name.endsWith(".crc"));
  }

  /** The failure of a write that would delete a file which is not its own. */
  public IOException inTheWay(String path) {
    return new IOException(
        "that would replace the whole folder, but " + folder + path + " does not fit the pattern");
  }

  /** The numbers of the pattern's names that the path can have used up. */
  private BitSet reached(String path) {
    BitSet reached = new BitSet();
    reach(reached, 0);
    for (String name : path.split("/", -1)) {
      BitSet next = new BitSet();
      for (int i = 0; i < names.size(); i++) {
        if (reached.get(i) && patterns.get(i).matcher(name).matches()) {
          reach(next, names.get(i).equals(ANY_FOLDERS) ? i : i + 1);
        }
      }
      reached = next;
    }
    return reached;
  }

  private void reach(BitSet reached, int used) {
    reached.set(used);
    if (used < names.size() && names.get(used).equals(ANY_FOLDERS)) {
      reach(reached, used + 1);
    }
  }
}
