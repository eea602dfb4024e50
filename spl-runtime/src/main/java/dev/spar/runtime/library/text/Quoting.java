package dev.spar.runtime.library.text;

import dev.spar.core.value.Escapes;

/** Finds the quoted and bracketed parts of a string. */
public final class Quoting {
  private Quoting() {}

  public static boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  /** The index of the quote that closes the one at {@code open}, or -1. A backslash escapes. */
  public static int closingQuote(String text, int open) {
    char quote = text.charAt(open);
    for (int i = open + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == quote) {
        return i;
      } else if (c == '\\') {
        i++;
      }
    }
    return -1;
  }

  /** Whether the text is one quoted part and nothing else. */
  public static boolean isQuoted(String text) {
    return text.length() > 1
        && isQuote(text.charAt(0))
        && closingQuote(text, 0) == text.length() - 1;
  }

  /** What a quoted text stands for. */
  public static String unquote(String quoted) {
    return Escapes.unescape(quoted.substring(1, quoted.length() - 1));
  }

  /** The end of the quoted part that starts here; {@code at} itself if none does. */
  static int afterQuoted(String text, int at) {
    int close = isQuote(text.charAt(at)) ? closingQuote(text, at) : -1;
    return close < 0 ? at : close + 1;
  }
}
