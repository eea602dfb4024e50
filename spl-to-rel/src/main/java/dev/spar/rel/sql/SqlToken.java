package dev.spar.rel.sql;

import java.util.Locale;

/** A piece of SQL, and where it stands in the text that the user wrote. */
record SqlToken(Kind kind, String text, int start, int end) {
  enum Kind {
    WORD,
    NUMBER,
    STRING,
    /** In double quotes or backticks. */
    QUOTED,
    /** SPL in braces. */
    EXPRESSION,
    PARAMETER,
    SYMBOL,
    END
  }

  /** Whether it is one of these words, in any case, or symbols. */
  boolean is(String... choices) {
    for (String choice : choices) {
      if (text.equalsIgnoreCase(choice)) {
        return true;
      }
    }
    return false;
  }

  String lowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Without its quotes or braces, if it has any. */
  String content() {
    if (kind != Kind.STRING && kind != Kind.QUOTED && kind != Kind.EXPRESSION) {
      return text;
    }
    String inner = text.substring(1, text.length() - 1);
    String quote = text.substring(0, 1);
    return kind == Kind.EXPRESSION ? inner : inner.replace(quote + quote, quote);
  }

  SqlToken reading(String newText) {
    return new SqlToken(kind, newText, start, end);
  }

  /** One that the user did not write. */
  static SqlToken added(String text) {
    return new SqlToken(Kind.WORD, text, -1, -1);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
