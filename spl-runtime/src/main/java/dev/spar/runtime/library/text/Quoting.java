package dev.spar.runtime.library.text;

import dev.spar.core.data.Swar;
import dev.spar.core.value.Escapes;

/** Finds the quoted and bracketed parts of a string. */
public final class Quoting {
  /** By its low bits, whether a character may open a quoted or bracketed part. */
  private static final boolean[] OPENERS = new boolean[128];

  static {
    for (char opener : "\"'([{".toCharArray()) {
      OPENERS[opener] = true;
    }
  }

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

  /** Of eight bytes of UTF-8, marks those that may open a quoted or bracketed part. */
  static long openersIn(long word) {
    return Swar.matches(word, '"')
        | Swar.matches(word, '\'')
        | Swar.matches(word, '(')
        | Swar.matches(word, '[')
        | Swar.matches(word, '{');
  }

  /** The next separator outside quotes and brackets, or -1. An unclosed one hides all the rest. */
  static int nextUnprotected(String text, String separator, int from) {
    char first = separator.charAt(0);
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != first && !OPENERS[c & 127]) {
        continue;
      }
      switch (c) {
        case '"', '\'' -> i = closingQuote(text, i);
        case '(' -> i = closingBracket(text, i, ')');
        case '[' -> i = closingBracket(text, i, ']');
        case '{' -> i = closingBracket(text, i, '}');
        default -> {
          if (c == first && (separator.length() == 1 || text.startsWith(separator, i))) {
            return i;
          }
        }
      }
      if (i < 0) {
        break;
      }
    }
    return -1;
  }

  private static int closingBracket(String text, int open, char closer) {
    int depth = 0;
    for (int i = open; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == text.charAt(open)) {
        depth++;
      } else if (c == closer && --depth == 0) {
        return i;
      } else if (isQuote(c)) {
        i = closingQuote(text, i);
        if (i < 0) {
          break;
        }
      }
    }
    return -1;
  }
}
