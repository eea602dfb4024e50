package dev.spar.core.pattern;

import java.util.regex.Pattern;

/**
 * ASCII text that every match of a pattern holds. Java tries a pattern at each place in a text, so
 * looking for this first saves most of the time on texts that do not match.
 *
 * @param leads whether the searched text must start with it
 */
record RequiredText(String text, boolean leads) {
  static final RequiredText NONE = new RequiredText("", true);

  private static final String SPECIAL = "\\^$.|?*+()[]{}";
  private static final String ONE_LETTER_ESCAPES = "dDsSwWbBtnr";
  private static final Pattern UNUSUAL_ESCAPE =
      Pattern.compile("\\\\(?![" + ONE_LETTER_ESCAPES + "])\\w");

  /**
   * The run of plain characters after {@code ^}, or else the longest outside all groups, of a
   * pattern that compiles. It gives up at any unusual syntax.
   */
  static RequiredText of(String pattern, boolean anyCase) {
    RequiredText best = NONE;
    String run = "";
    boolean leads = pattern.startsWith("^");
    int depth = 0;
    for (int at = leads ? 1 : 0; at < pattern.length(); at++) {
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
      if (literal && depth == 0 && !optional && (isSign(c) || (c < 127 && !anyCase))) {
        run += c;
        if (leads
            || best.equals(NONE)
            || (!best.leads && run.strip().length() > best.text.strip().length())) {
          best = new RequiredText(run, leads);
        }
      } else {
        run = "";
        leads = false;
      }
    }
    return best;
  }

  /**
   * The plain character before a final {@code $}, of a pattern that has no alternatives, flags or
   * quoted parts; else 0.
   */
  static char lastOf(String pattern, boolean anyCase) {
    int at = pattern.length() - 2;
    if (at < 0 || !pattern.endsWith("$") || pattern.contains("|") || pattern.contains("(?")) {
      return 0;
    }
    char last = pattern.charAt(at);
    // It could be the end of an escape such as \x41 or \cA.
    boolean escapes =
        UNUSUAL_ESCAPE.matcher(pattern).find() || (at > 0 && pattern.charAt(at - 1) == '\\');
    return !escapes
            && SPECIAL.indexOf(last) < 0
            && (isSign(last) || (last > ' ' && last < 127 && !anyCase))
        ? last
        : 0;
  }

  boolean isIn(String searched) {
    return leads ? searched.startsWith(text) : searched.contains(text);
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
