package dev.spar.runtime.library.text;

import dev.spar.core.data.Utf8;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Changing a string's letter case and white space. */
public final class CleaningFunctions {
  private static final String OPERATORS = "+-*/%=&|!,<>()[]{}:^.";

  private CleaningFunctions() {}

  @SplFunction(form = "upper(text)", doc = "The string in upper case.")
  @Example(spl = "upper(\"Déjà\")", gives = "\"DÉJÀ\"")
  public static String upper(
      String text, @Option(letter = 'q', doc = "Leave quoted parts alone.") boolean keepQuoted) {
    return keepQuoted
        ? outsideQuotes(text, part -> upper(part, false))
        : text.toUpperCase(Locale.ROOT);
  }

  public static Utf8 upper(Utf8 text, boolean keepQuoted) {
    return text.isAscii() && !keepQuoted
        ? text.flipCase('a')
        : Utf8.of(upper(text.string(), keepQuoted));
  }

  @SplFunction(form = "lower(text)", doc = "The string in lower case.")
  @Example(spl = "lower(\"MiXed\")", gives = "\"mixed\"")
  public static String lower(
      String text, @Option(letter = 'q', doc = "Leave quoted parts alone.") boolean keepQuoted) {
    return keepQuoted
        ? outsideQuotes(text, part -> lower(part, false))
        : text.toLowerCase(Locale.ROOT);
  }

  public static Utf8 lower(Utf8 text, boolean keepQuoted) {
    return text.isAscii() && !keepQuoted
        ? text.flipCase('A')
        : Utf8.of(lower(text.string(), keepQuoted));
  }

  @SplFunction(
      form = "trim(text)",
      doc =
          "The string without spaces and control characters at its ends. With an option, Unicode's other white space goes instead of the control characters.")
  @Example(spl = "trim(\"  a b \")", gives = "\"a b\"")
  public static String trim(
      String text,
      @Option(letter = 'l', doc = "Only at the start.") boolean start,
      @Option(letter = 'r', doc = "Only at the end.") boolean end,
      @Option(
              letter = 'a',
              doc = "Also shorten inner white space, and remove it next to operators.")
          boolean inside) {
    if (inside) {
      return outsideQuotes(text.strip(), CleaningFunctions::squeezed);
    }
    return start == end ? text.trim() : start ? text.stripLeading() : text.stripTrailing();
  }

  public static Utf8 trim(Utf8 text, boolean start, boolean end, boolean inside) {
    return start == end && !inside
        ? text.trimmed()
        : Utf8.of(trim(text.string(), start, end, inside));
  }

  private static String squeezed(String text) {
    StringBuilder kept = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int start = i++;
      boolean isSpace = Character.isWhitespace(text.charAt(start));
      while (isSpace && i < text.length() && Character.isWhitespace(text.charAt(i))) {
        i++;
      }
      if (!isSpace || !(isOperator(text, start - 1) || isOperator(text, i))) {
        kept.append(text.charAt(start));
      }
    }
    return kept.toString();
  }

  private static boolean isOperator(String text, int at) {
    return at >= 0 && at < text.length() && OPERATORS.indexOf(text.charAt(at)) >= 0;
  }

  private static String outsideQuotes(String text, UnaryOperator<String> change) {
    StringBuilder changed = new StringBuilder(text.length());
    int plain = 0;
    for (int i = 0; i < text.length(); i = Math.max(i + 1, plain)) {
      int end = Quoting.afterQuoted(text, i);
      if (end > i) {
        changed.append(change.apply(text.substring(plain, i))).append(text, i, end);
        plain = end;
      }
    }
    return changed.append(change.apply(text.substring(plain))).toString();
  }
}
