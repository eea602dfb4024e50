package dev.spar.server;

import dev.spar.api.JavaValues;
import org.jspecify.annotations.Nullable;

/** Types the values in a URL. Quotes around one make it a string. None is ever evaluated. */
final class UrlArguments {
  private UrlArguments() {}

  static @Nullable Object value(String text) {
    return isQuoted(text) ? text.substring(1, text.length() - 1) : JavaValues.argument(text);
  }

  /** esProc takes {@code 007} for a number, and a lone apostrophe for part of the text. */
  static @Nullable Object esprocValue(String text) {
    boolean differs = text.matches("\\s*-?0\\d+\\s*") || (text.startsWith("'") && !isQuoted(text));
    return differs ? JavaValues.constant(text) : value(text);
  }

  private static boolean isQuoted(String text) {
    return text.length() > 1
        && "'\"".indexOf(text.charAt(0)) >= 0
        && text.endsWith(text.substring(0, 1));
  }
}
