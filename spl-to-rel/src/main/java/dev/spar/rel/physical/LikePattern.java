package dev.spar.rel.physical;

import dev.spar.core.error.SplException;
import dev.spar.core.pattern.Regex;
import dev.spar.core.value.Memo;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The pattern of a {@code like}, {@code ilike} or {@code similar to}, with its escape if any. */
record LikePattern(Kind kind, String text, @Nullable String escape) {
  enum Kind {
    LIKE,
    ILIKE,
    SIMILAR
  }

  private static final Memo<LikePattern, Regex> REGEXES = new Memo<>(LikePattern::translated);
  private static final String OPERATORS_OF_SIMILAR = "|*+?{},()[]-";
  private static final Map<String, String> NAMED_CLASSES =
      Map.of(
          "[:ALPHA:]", "\\p{Alpha}",
          "[:UPPER:]", "\\p{Upper}",
          "[:LOWER:]", "\\p{Lower}",
          "[:DIGIT:]", "\\d",
          "[:ALNUM:]", "\\p{Alnum}",
          "[:SPACE:]", " ",
          "[:WHITESPACE:]", "\\s");

  /** An expression that is found in just the texts that fit the pattern. */
  Regex regex() {
    return REGEXES.get(this);
  }

  private Regex translated() {
    if (escape != null && escape.length() != 1) {
      throw SplException.badArgument("an escape is one character, not '" + escape + "'");
    }
    StringBuilder regex = new StringBuilder("(?s)\\A(?:");
    boolean inClass = false;
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      String named = inClass ? namedClassAt(at) : null;
      at += named != null ? named.length() : Character.charCount(c);
      if (named != null) {
        regex.append(NAMED_CLASSES.get(named));
      } else if (escape != null && c == escape.charAt(0)) {
        regex.append(literal(escaped(at++)));
      } else if (!inClass && (c == '%' || c == '_')) {
        regex.append(c == '%' ? ".*" : ".");
      } else if (isOperator(c) || (inClass && c == '^')) {
        regex.append((char) c);
        inClass = c == '[' || (inClass && c != ']');
      } else {
        regex.append(literal(c));
      }
    }
    return Regex.of(regex + ")\\z", kind == Kind.ILIKE, true);
  }

  private boolean isOperator(int c) {
    return kind == Kind.SIMILAR && OPERATORS_OF_SIMILAR.indexOf(c) >= 0;
  }

  private char escaped(int at) {
    char c = at < text.length() ? text.charAt(at) : 0;
    if (c != '%' && c != '_' && !isOperator(c) && !String.valueOf(c).equals(escape)) {
      throw SplException.badArgument("in '" + text + "', " + escape + " escapes no wildcard");
    }
    return c;
  }

  private @Nullable String namedClassAt(int at) {
    return NAMED_CLASSES.keySet().stream()
        .filter(name -> text.regionMatches(true, at, name, 0, name.length()))
        .findFirst()
        .orElse(null);
  }

  private static String literal(int c) {
    String character = Character.toString(c);
    return Character.isLetterOrDigit(c) ? character : Pattern.quote(character);
  }
}
