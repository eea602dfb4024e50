package dev.spar.core.value;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives text the type that it spells. Text in a script is typed eagerly; text in a file more
 * warily, since {@code 007} and {@code 12F} there are codes rather than numbers.
 */
public final class Typing {
  /** Longer runs of digits are text: converting them would take quadratic time. */
  public static final int MOST_DIGITS = 1000;

  /** How a file spells NaN, since the bare word stands for null. */
  public static final String SIGNED_NAN = "+NaN";

  private static final int DIGITS_OF_ANY_FLOAT = 15;
  private static final int PRINTED_DIGITS = 17;
  private static final int PHONE_DIGITS = 8;
  private static final int PLACES_OF_AMOUNTS = 6;
  private static final int EXACT_POWERS_OF_TEN = 22;

  private Typing() {}

  /** The value of a constant cell or a parameter, as {@code parse} gives it. */
  public static @Nullable Object constant(String text) {
    String bare = text.trim();
    if (bare.isEmpty() || bare.equals("null")) {
      return bare.isEmpty() && !text.isEmpty() ? text : null;
    }
    Object value = number(bare);
    value = value != null ? value : truthOrStructure(bare, Typing::constant);
    value = value != null ? value : Formats.recognise(bare);
    return value != null ? value : text;
  }

  /** One value of a file, typed on its own. Text that spells nothing else is returned as it is. */
  public static @Nullable Object fileValue(String text, NullWords nullWords) {
    String bare = text.trim();
    if (bare.isEmpty() || nullWords.contains(bare)) {
      return bare.isEmpty() && !text.isEmpty() ? text : null;
    }
    Object value = isCode(bare) ? null : fileNumber(bare);
    value = value != null ? value : truthOrStructure(bare, part -> fileValue(part, nullWords));
    value = value != null ? value : fileTemporal(bare);
    return value != null ? value : text;
  }

  /** The number that a script's text spells, or null. */
  public static @Nullable Number number(String text) {
    String bare = text.trim();
    Number whole = integer(bare);
    if (whole != null) {
      return whole;
    }
    boolean suffixed = bare.length() > 1 && "fFdD".indexOf(bare.charAt(bare.length() - 1)) >= 0;
    return floating(suffixed ? bare.substring(0, bare.length() - 1) : bare);
  }

  /** The number that a file's trimmed text spells, leading zeros or not; or null. */
  public static @Nullable Number fileNumber(String bare) {
    Number whole = integer(bare);
    if (whole != null) {
      return whole;
    }
    if (isInteger(bare, bare.length())) {
      return bare.length() > MOST_DIGITS ? null : new BigDecimal(bare);
    }
    Double fraction = floating(bare);
    boolean overflows = fraction != null && fraction.isInfinite() && !bare.endsWith("Infinity");
    if (fraction == null || overflows) {
      return null;
    }
    return losesDigits(bare, fraction) ? new BigDecimal(bare) : fraction;
  }

  /**
   * Whether text like {@code 12345678901234567.89} says more than its nearest float. It does not if
   * it is that float in the fewest digits, or in the 17 that many programs print, as in {@code
   * 0.10000000000000001}.
   */
  private static boolean losesDigits(String bare, double nearest) {
    int point = bare.indexOf('.');
    if (bare.length() <= DIGITS_OF_ANY_FLOAT + 1
        || bare.length() > MOST_DIGITS
        || point < 0
        || skipDigits(bare, point + 1) < bare.length()) {
      return false;
    }
    BigDecimal exact = new BigDecimal(bare);
    if (exact.precision() <= DIGITS_OF_ANY_FLOAT || isPrinted(nearest, exact)) {
      return false;
    }
    return exact.compareTo(BigDecimal.valueOf(nearest)) != 0
        && exact.compareTo(Values.decimal(nearest)) != 0;
  }

  /**
   * A decimal's text, with zeros at its end if it would otherwise pass for a float in 17 digits.
   */
  public static String spelling(BigDecimal exact) {
    int digits = exact.precision();
    boolean mistakable =
        digits > DIGITS_OF_ANY_FLOAT
            && isPrinted(exact.doubleValue(), exact)
            && exact.compareTo(Values.decimal(exact.doubleValue())) != 0;
    return exact.toPlainString() + (mistakable ? "0".repeat(PRINTED_DIGITS + 1 - digits) : "");
  }

  /** Digits with few places are rather a large amount, which must stay exact. */
  private static boolean isPrinted(double value, BigDecimal exact) {
    int places = exact.scale();
    if (exact.precision() > PRINTED_DIGITS || places <= PLACES_OF_AMOUNTS) {
      return false;
    } else if (places > EXACT_POWERS_OF_TEN) {
      return true;
    }
    // The product and its rounding error are exact, and much faster than a division of decimals.
    double power = Math.pow(10, places);
    double product = value * power;
    long whole = (long) product;
    double excess = (product - (double) whole) + Math.fma(value, power, -product);
    return Math.abs((double) (whole - exact.scaleByPowerOfTen(places).longValue()) + excess) <= 0.5;
  }

  /** The date, time or datetime that a file's trimmed text spells in a configured format. */
  public static @Nullable Object fileTemporal(String bare) {
    Object value = Formats.recognise(bare);
    // 10-11-12 is a part number or a date with a short year, but hardly a day in the year 10.
    boolean shortYear =
        value != null
            && !(value instanceof LocalTime)
            && Formats.areDefault()
            && bare.indexOf('-') != 4;
    return shortYear ? null : value;
  }

  /** Whether it is an integer of three or more digits with a leading zero, as a postcode is. */
  public static boolean isCode(String bare) {
    int first = bare.startsWith("-") ? 1 : 0;
    return bare.length() - first >= 3
        && bare.charAt(first) == '0'
        && isInteger(bare, bare.length());
  }

  /** Whether it is a number padded like {@code 004.6}, or a telephone number with its plus. */
  public static boolean isNumberLikeCode(String bare) {
    if (bare.startsWith("+")) {
      return bare.length() > PHONE_DIGITS && skipDigits(bare, 1) == bare.length();
    }
    int first = bare.startsWith("-") ? 1 : 0;
    int point = bare.startsWith("0", first) ? skipDigits(bare, first) : first;
    return point - first >= 2
        && bare.startsWith(".", point)
        && point + 1 < bare.length()
        && skipDigits(bare, point + 1) == bare.length();
  }

  private static @Nullable Object truthOrStructure(
      String bare, Function<String, @Nullable Object> parts) {
    if (bare.equals("true") || bare.equals("false")) {
      return bare.equals("true");
    }
    if ((bare.startsWith("[") && bare.endsWith("]"))
        || (bare.startsWith("{") && bare.endsWith("}"))) {
      try {
        return RelaxedJson.parse(bare, parts);
      } catch (SplException e) {
        if (e.code() == ErrorCode.TOO_DEEP) {
          throw e;
        }
      }
    }
    return null;
  }

  private static @Nullable Number integer(String bare) {
    boolean marked = bare.endsWith("L");
    int end = bare.length() - (marked ? 1 : 0);
    try {
      if (isInteger(bare, end)) {
        long value = Long.parseLong(bare, 0, end, 10);
        return marked ? Long.valueOf(value) : Values.narrow(value);
      }
      boolean hex =
          bare.length() > 2
              && bare.regionMatches(true, 0, "0x", 0, 2)
              && Character.digit(bare.charAt(2), 16) >= 0;
      return hex ? Long.valueOf(bare.substring(2), 16) : null;
    } catch (NumberFormatException tooLargeOrNotHex) {
      return null;
    }
  }

  private static boolean isInteger(String text, int end) {
    int first = text.startsWith("-") ? 1 : 0;
    return end > first && skipDigits(text, first) == end;
  }

  private static @Nullable Double floating(String bare) {
    boolean percent = bare.endsWith("%");
    String digits = percent ? bare.substring(0, bare.length() - 1).trim() : bare;
    boolean named =
        bare.equals("NaN")
            || bare.equals(SIGNED_NAN)
            || bare.substring(skipSign(bare, 0)).equals("Infinity");
    return (named || isFloat(digits)) ? Double.parseDouble(digits) / (percent ? 100 : 1) : null;
  }

  private static boolean isFloat(String text) {
    int start = skipSign(text, 0);
    int at = skipDigits(text, start);
    int digits = at - start;
    if (text.startsWith(".", at)) {
      at = skipDigits(text, at + 1);
      digits = at - start - 1;
    }
    if (digits == 0) {
      return false;
    }
    if (text.startsWith("e", at) || text.startsWith("E", at)) {
      int exponent = skipSign(text, at + 1);
      return exponent < text.length() && skipDigits(text, exponent) == text.length();
    }
    return at == text.length();
  }

  private static int skipSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
