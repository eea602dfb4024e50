package dev.spar.core.value;

import dev.spar.core.job.Settings;
import java.util.ArrayList;
import java.util.List;

/** The words that a file may hold for null, in any letter case. */
public record NullWords(List<String> words) {
  public static final NullWords DEFAULT = new NullWords(List.of("null", "nan", "n/a"));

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
}
