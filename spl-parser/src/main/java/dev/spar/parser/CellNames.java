package dev.spar.parser;

import java.util.HashMap;
import java.util.Map;

/** The names that cells written {@code @name:text} give themselves. */
final class CellNames {
  private final Map<String, Address> addresses = new HashMap<>();

  /** The text without its {@code @name:}. */
  static String strip(String text) {
    return text.substring(prefixLength(text));
  }

  private static int prefixLength(String text) {
    int colon = text.startsWith("@") ? text.indexOf(':') : -1;
    return colon > 1 ? colon + 1 : 0;
  }

  /** Notes the name of a cell, if its text gives one. */
  void declare(String text, int row, int column) {
    int length = prefixLength(text);
    if (length > 0) {
      addresses.putIfAbsent(text.substring(1, length - 1).trim(), new Address(row, column));
    }
  }

  /**
   * Puts addresses for the names that stand outside quotes, from an offset on; in {@code $[ ]} too.
   */
  String replace(String text, int from) {
    if (addresses.isEmpty()) {
      return text;
    }
    StringBuilder replaced = new StringBuilder();
    int copied = 0;
    int at = from;
    while (at != Quotes.UNCLOSED && at < text.length()) {
      int start = text.charAt(at) == '#' ? at + 1 : at;
      int end = Lexer.wordEnd(text, start);
      Address address = end > start ? addresses.get(text.substring(start, end)) : null;
      if (address != null) {
        replaced.append(text, copied, start).append(address);
        copied = end;
      }
      at = Quotes.isQuote(text.charAt(at)) ? Quotes.end(text, at) : Math.max(end, at + 1);
    }
    return replaced.append(text, copied, text.length()).toString();
  }
}
