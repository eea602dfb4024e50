package dev.spar.runtime.library.text;

import dev.spar.core.data.Swar;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Finds the separators of a text that stand outside quotes and brackets. A quote or bracket that is
 * never closed is plain text.
 */
final class SeparatorScanner {
  /** By its low bits, whether a character may open a quoted or bracketed part. */
  private static final boolean[] OPENERS = new boolean[128];

  static {
    for (char opener : "\"'([{".toCharArray()) {
      OPENERS[opener] = true;
    }
  }

  private final String text;
  private final String separator;

  /** The openers that are known to stay open. Searching on from each would take quadratic time. */
  private @Nullable BitSet unclosed;

  SeparatorScanner(String text, String separator) {
    this.text = text;
    this.separator = separator;
  }

  /** Of eight bytes of UTF-8, marks those that may open a quoted or bracketed part. */
  static long openersIn(long word) {
    return Swar.matches(word, '"')
        | Swar.matches(word, '\'')
        | Swar.matches(word, '(')
        | Swar.matches(word | ('{' - '[') * Swar.ONES, '{');
  }

  /** The index of the next separator, or -1. */
  int next(int from) {
    char first = separator.charAt(0);
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != first && !OPENERS[c & 127]) {
        continue;
      }
      int end =
          switch (c) {
            case '"', '\'' -> endOfQuoted(i);
            case '(' -> endOfBracketed(i, ')');
            case '[' -> endOfBracketed(i, ']');
            case '{' -> endOfBracketed(i, '}');
            default -> i;
          };
      if (end == i && c == first && (separator.length() == 1 || text.startsWith(separator, i))) {
        return i;
      }
      i = end;
    }
    return -1;
  }

  /** The index of the closing quote; that of the opening one if there is none. */
  private int endOfQuoted(int open) {
    if (isUnclosed(open)) {
      return open;
    }
    int close = Quoting.closingQuote(text, open);
    for (int i = open; close < 0 && i >= 0; i = text.indexOf(text.charAt(open), i + 1)) {
      markUnclosed(i);
    }
    return Math.max(open, close);
  }

  /** The index of the closing bracket; that of the opening one if there is none. */
  private int endOfBracketed(int open, char closer) {
    if (isUnclosed(open)) {
      return open;
    }
    Deque<Integer> inner = null;
    for (int i = open + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == text.charAt(open)) {
        inner = inner == null ? new ArrayDeque<>() : inner;
        inner.push(i);
      } else if (c == closer && (inner == null || inner.poll() == null)) {
        return i;
      } else if (Quoting.isQuote(c)) {
        i = endOfQuoted(i);
      }
    }
    if (inner != null) {
      inner.forEach(this::markUnclosed);
    }
    return open;
  }

  private boolean isUnclosed(int open) {
    return unclosed != null && unclosed.get(open);
  }

  private void markUnclosed(int open) {
    unclosed = unclosed == null ? new BitSet() : unclosed;
    unclosed.set(open);
  }
}
