package dev.spar.core.value;

import dev.spar.core.job.Settings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The words that a file may hold for null, in any letter case. */
public record NullWords(List<String> words) {
  public static final NullWords DEFAULT = new NullWords(List.of("null", "nan", "n/a"));

  public static final NullWords NONE = new NullWords(List.of());

  /** Those of {@code spl.nullStrings}, which separates them by commas. */
  public static NullWords of(Settings settings) {
    String configured = settings.get("spl.nullStrings");
    if (configured == null) {
      return DEFAULT;
    }
    List<String> words = new ArrayList<>();
    for (String word : configured.split(",", -1)) {
      if (!word.isBlank()) {
        words.add(word.strip());
      }
    }
    return new NullWords(List.copyOf(words));
  }

  public boolean contains(String text) {
    for (String word : words) {
      if (word.equalsIgnoreCase(text)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is a word that is null among numbers or dates, but text among text. */
  public boolean meansMissing(String text) {
    return switch (text) {
      case "NA", "-", "#N/A", "None", "\\N" -> true;
      default -> mayBeName(text);
    };
  }

  /** Whether it is the null word {@code nan} as a name is spelled. */
  public boolean mayBeName(String text) {
    return (text.equals("Nan") || text.equals("NAN")) && contains(text);
  }

  /** Whether a reader would take this text for null, or trim it, unless it were quoted. */
  public boolean wouldHide(String text) {
    return text.isEmpty()
        || Spaces.isSpace(text.charAt(0))
        || Spaces.isSpace(text.charAt(text.length() - 1))
        || contains(text);
  }

  /** The bytes of the longest word. */
  public int longest() {
    int longest = 0;
    for (String word : words) {
      longest = Math.max(longest, word.getBytes(StandardCharsets.UTF_8).length);
    }
    return longest;
  }

  /** Whether a word is like -999 or 1900-01-01, which would otherwise be taken for a value. */
  public boolean hasNumeric() {
    for (String word : words) {
      if (Character.isDigit(word.charAt(word.startsWith("-") ? word.length() - 1 : 0))) {
        return true;
      }
    }
    return false;
  }

  /** False if no word starts with this byte of UTF-8 and has this many. */
  public boolean mayContain(byte first, int length) {
    for (String word : words) {
      char initial = word.charAt(0);
      if (initial < 128
          ? (initial | 0x20) == (first | 0x20) && word.length() == length
          : first < 0) {
        return true;
      }
    }
    return false;
  }
}
