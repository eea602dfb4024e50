package dev.spar.core.function;

import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** The errors of a function whose arguments its declaration alone cannot check. */
public final class Misuse {
  private Misuse() {}

  /** Reads "left needs a number, not a string". */
  public static SplException wrongType(String function, String expected, @Nullable Object given) {
    return SplException.typeMismatch(needs(function, expected, given));
  }

  /** For a value of the right type. */
  public static SplException wrongValue(String function, String expected, @Nullable Object given) {
    return SplException.badArgument(needs(function, expected, given));
  }

  private static String needs(String function, String expected, @Nullable Object given) {
    return function + " needs " + expected + ", not " + Values.describe(given);
  }
}
