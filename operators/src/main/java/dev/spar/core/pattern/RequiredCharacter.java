package dev.spar.core.pattern;

/**
 * Finds a character that every match of a pattern holds. Java tries a pattern at each place in a
 * text, so looking for that character first saves most of the time on texts that do not match.
 */
final class RequiredCharacter {
  static final int NONE = -1;

  private static final String SPECIAL = "\\^$.|?*+()[]{}";
  private static final String ONE_LETTER_ESCAPES = "dDsSwWbBtnr";

  private RequiredCharacter() {}

  /**
   * A sign that stands for itself outside all groups, of a pattern that compiles; or {@link #NONE}.
   * Letters would not do, for their case may be ignored. It gives up at any unusual syntax.
   */
  static int of(String pattern) {
    int required = NONE;
    int depth = 0;
    for (int at = 0; at < pattern.length(); at++) {
      char c = pattern.charAt(at);
      boolean literal = SPECIAL.indexOf(c) < 0;
      if (c == '\\') {
        c = pattern.charAt(++at);
        literal = isSign(c);
        if (!literal && ONE_LETTER_ESCAPES.indexOf(c) < 0) {
          return NONE;
        }
      } else if (c == '[' || c == '{') {
        at = c == '[' ? endOfClass(pattern, at) : pattern.indexOf('}', at);
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      }
      boolean setsFlags =
          !literal && pattern.startsWith("(?", at) && !pattern.startsWith("(?:", at);
      if (at < 0 || setsFlags || (!literal && c == '|' && depth == 0)) {
        return NONE;
      }
      boolean optional = at + 1 < pattern.length() && "?*{".indexOf(pattern.charAt(at + 1)) >= 0;
      if (literal && depth == 0 && isSign(c) && !optional && (required == NONE || c != ' ')) {
        required = c;
      }
    }
    return required;
  }

  private static boolean isSign(char c) {
    return c >= ' ' && c < 127 && !Character.isLetterOrDigit(c);
  }

  /** The place of the bracket that closes a class, or -1 if the class is not a simple one. */
  private static int endOfClass(String pattern, int start) {
    int first = pattern.startsWith("[^", start) ? start + 2 : start + 1;
    for (int at = first; at < pattern.length(); at++) {
      char c = pattern.charAt(at);
      if (c == '[' || c == ']') {
        return c == ']' && at > first ? at : -1;
      } else if (c == '\\') {
        c = pattern.charAt(++at);
        if (!isSign(c) && ONE_LETTER_ESCAPES.indexOf(c) < 0) {
          return -1;
        }
      }
    }
    return -1;
  }
}
