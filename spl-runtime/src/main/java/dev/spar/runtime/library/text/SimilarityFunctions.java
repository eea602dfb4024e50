package dev.spar.runtime.library.text;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import org.apache.commons.text.similarity.JaroWinklerSimilarity;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** How alike two strings are. */
public final class SimilarityFunctions {
  /** Comparing takes a step for each pair of characters, and cannot be cancelled. */
  private static final long MOST_PAIRS = 1_000_000_000;

  private SimilarityFunctions() {}

  @SplFunction(
      form = "levenshtein(first, second)",
      doc =
          "The edit distance: how many characters must be inserted, deleted or replaced to make one string of the other.")
  @Example(spl = "levenshtein(\"kitten\",\"sitting\")", gives = "3")
  public static int levenshtein(String first, String second) {
    checkLengths(first, second);
    return LevenshteinDistance.getDefaultInstance().apply(first, second);
  }

  @SplFunction(
      form = "similarity(first, second)",
      doc =
          "The Jaro-Winkler similarity, from 0 for strings with nothing in common to 1 for equal ones.")
  @Example(spl = "round(similarity(\"martha\",\"marhta\"),3)", gives = "0.961")
  public static double similarity(String first, String second) {
    checkLengths(first, second);
    return new JaroWinklerSimilarity().apply(first, second);
  }

  private static void checkLengths(String first, String second) {
    if ((long) first.length() * second.length() > MOST_PAIRS) {
      throw new SplException(ErrorCode.LIMIT, "these strings are too long to compare");
    }
  }
}
