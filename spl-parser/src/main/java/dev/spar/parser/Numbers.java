package dev.spar.parser;

import org.jspecify.annotations.Nullable;

/** The spelling of number literals. A word that only starts like one, {@code 10Num}, is a name. */
final class Numbers {
  private Numbers() {}

  /** The offset after the number at {@code start}, or {@code start} if there is none. */
  static int end(String text, int start) {
    if (isHex(text, start)) {
      int end = Lexer.wordEnd(text, start);
      return hexValue(text.substring(start, end)) == null ? start : end;
    }
    int whole = digitsEnd(text, start);
    if (charAt(text, whole) == '.') {
      int end = fractionEnd(text, start, whole);
      if (end > whole) {
        return end;
      }
    }
    if (whole == start) {
      return start;
    }
    int end = charAt(text, whole) == 'L' ? whole + 1 : exponentEnd(text, whole);
    return Lexer.wordEnd(text, end) == end ? end : start;
  }

  /** An Integer, Long or Double; null for an {@code L} number that is too big for a long. */
  static @Nullable Object value(String number) {
    if (isHex(number, 0)) {
      return hexValue(number);
    }
    if (number.endsWith("L")) {
      return longValue(number.substring(0, number.length() - 1), 10);
    }
    Long whole = digitsEnd(number, 0) == number.length() ? longValue(number, 10) : null;
    if (whole == null) {
      return Double.valueOf(number);
    }
    if (whole <= Integer.MAX_VALUE) {
      return whole.intValue();
    }
    return whole;
  }

  static int digitsEnd(String text, int start) {
    int end = start;
    while (charAt(text, end) >= '0' && charAt(text, end) <= '9') {
      end++;
    }
    return end;
  }

  /** Gives {@code dot} when the dot is the operator, as in {@code 3.(x)} and {@code 3.sum()}. */
  private static int fractionEnd(String text, int start, int dot) {
    int digits = digitsEnd(text, dot + 1);
    boolean hasDigits = digits > dot + 1;
    if (!hasDigits && dot == start) {
      return dot;
    }
    int end = exponentEnd(text, digits);
    if (hasDigits && "fFdD".indexOf(charAt(text, end)) >= 0) {
      end++;
    }
    if (hasDigits) {
      return Lexer.wordEnd(text, end) == end ? end : dot;
    }
    int next = Lexer.spaceEnd(text, end);
    boolean memberFollows =
        Lexer.wordEnd(text, next) > next || charAt(text, next) == '(' || charAt(text, next) == '\'';
    return memberFollows ? dot : end;
  }

  private static int exponentEnd(String text, int start) {
    if (charAt(text, start) != 'e' && charAt(text, start) != 'E') {
      return start;
    }
    char sign = charAt(text, start + 1);
    int digits = sign == '+' || sign == '-' ? start + 2 : start + 1;
    int end = digitsEnd(text, digits);
    return end > digits ? end : start;
  }

  private static boolean isHex(String text, int start) {
    return text.startsWith("0x", start) || text.startsWith("0X", start);
  }

  private static @Nullable Long hexValue(String word) {
    return longValue(word.substring(2), 16);
  }

  private static @Nullable Long longValue(String digits, int radix) {
    try {
      return Long.valueOf(digits, radix);
    } catch (NumberFormatException notALong) {
      return null;
    }
  }

  private static char charAt(String text, int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }
}
