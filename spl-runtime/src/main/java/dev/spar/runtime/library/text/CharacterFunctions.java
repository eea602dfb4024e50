package dev.spar.runtime.library.text;

import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import org.jspecify.annotations.Nullable;

/** Characters and their codes. */
public final class CharacterFunctions {
  private CharacterFunctions() {}

  @SplFunction(
      form = "asc(text, position)",
      doc =
          "The code of the character at a position, by default the first; null outside the string.")
  @Example(spl = "asc(\"abc\",2)", gives = "98")
  public static @Nullable Integer asc(String text, @Nullable Integer position) {
    int at = position == null ? 0 : position - 1;
    return at < 0 || at >= text.length() ? null : (Integer) (int) text.charAt(at);
  }

  @SplFunction(form = "char(code)", doc = "The character with this code.")
  @Example(spl = "char(65)", gives = "\"A\"")
  public static String charOf(int code) {
    if (!Character.isValidCodePoint(code)) {
      throw Misuse.wrongValue("char", "a Unicode code", code);
    }
    return Character.toString(code);
  }

  @SplFunction(
      form = "isalpha(value)",
      doc =
          "Whether a string has only ASCII letters, and at least one. A number is a character's code.")
  @Example(spl = "isalpha(\"abC\")", gives = "true")
  public static boolean isalpha(@Nullable Object value) {
    return allWithin(value, 'a', 'z', 'A', 'Z');
  }

  @SplFunction(
      form = "isdigit(value)",
      doc =
          "Whether a string has only ASCII digits, and at least one. A number is a character's code.")
  @Example(spl = "isdigit(\"1.5\")", gives = "false")
  public static boolean isdigit(@Nullable Object value) {
    return allWithin(value, '0', '9', '0', '9');
  }

  @SplFunction(
      form = "islower(value)",
      doc =
          "Whether a string has only the letters a to z, and at least one. A number is a character's code.")
  @Example(spl = "islower(\"abc\")", gives = "true")
  public static boolean islower(@Nullable Object value) {
    return allWithin(value, 'a', 'z', 'a', 'z');
  }

  @SplFunction(
      form = "isupper(value)",
      doc =
          "Whether a string has only the letters A to Z, and at least one. A number is a character's code.")
  @Example(spl = "isupper(\"aB\")", gives = "false")
  public static boolean isupper(@Nullable Object value) {
    return allWithin(value, 'A', 'Z', 'A', 'Z');
  }

  static boolean isLetter(char c) {
    return within(c, 'a', 'z') || within(c, 'A', 'Z');
  }

  static boolean isDigit(char c) {
    return within(c, '0', '9');
  }

  private static boolean allWithin(
      @Nullable Object value, char low, char high, char orLow, char orHigh) {
    if (value instanceof Number code) {
      return within(code.longValue(), low, high) || within(code.longValue(), orLow, orHigh);
    }
    if (!(value instanceof String text)) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (!within(text.charAt(i), low, high) && !within(text.charAt(i), orLow, orHigh)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private static boolean within(long code, char low, char high) {
    return code >= low && code <= high;
  }
}
