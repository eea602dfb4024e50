package dev.spar.parser;

/** Finds the end of quoted text and reads its escapes. */
final class Quotes {
  static final int UNCLOSED = -1;

  private Quotes() {}

  static boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  /** The offset after the quote that closes the one at {@code open}, or {@link #UNCLOSED}. */
  static int end(String text, int open) {
    char quote = text.charAt(open);
    for (int i = open + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == quote) {
        return i + 1;
      }
      if (c == '\\') {
        i++;
      }
    }
    return UNCLOSED;
  }

  /**
   * The offset after the {@code [} or brace matching that at {@code open}, or {@link #UNCLOSED}.
   */
  static int bracketEnd(String text, int open) {
    char opener = text.charAt(open);
    char closer = opener == '[' ? ']' : '}';
    int depth = 0;
    int i = open;
    while (i != UNCLOSED && i < text.length()) {
      char c = text.charAt(i);
      if (c == opener) {
        depth++;
      } else if (c == closer && --depth == 0) {
        return i + 1;
      }
      // Between braces stands an expression, where a backslash is an operator.
      boolean escapes = c == '\\' && opener == '[';
      i = isQuote(c) ? end(text, i) : i + (escapes ? 2 : 1);
    }
    return UNCLOSED;
  }

  /** What a closed {@code "text"}, {@code 'text'} or {@code $[text]} stands for. */
  static String content(String quoted) {
    int last = quoted.length() - 1;
    return unescape(
        quoted.charAt(0) == '$' ? quoted.substring(2, last).trim() : quoted.substring(1, last));
  }

  private static String unescape(String text) {
    if (text.indexOf('\\') < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\\' && i + 1 < text.length()) {
        c = escaped(text.charAt(++i));
      }
      plain.append(c);
    }
    return plain.toString();
  }

  private static char escaped(char c) {
    return switch (c) {
      case 't' -> '\t';
      case 'n' -> '\n';
      case 'r' -> '\r';
      default -> c;
    };
  }

  /** The inverse of {@link #content}, on one line and without tabs. */
  static String enclose(String content) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < content.length(); i++) {
      char c = content.charAt(i);
      switch (c) {
        case '\t' -> quoted.append("\\t");
        case '\n' -> quoted.append("\\n");
        case '\r' -> quoted.append("\\r");
        case '"', '\\' -> quoted.append('\\').append(c);
        default -> quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
