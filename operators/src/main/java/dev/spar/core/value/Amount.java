package dev.spar.core.value;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A number as ledgers and spreadsheets spell it: {@code $1,250.00}, {@code (4.25)}, {@code
 * 800.00-}, {@code 1.299,99 €} or {@code 1 250,50}.
 *
 * @param value has as many places as the text
 * @param currency its symbol or code as it was written, or empty
 */
public record Amount(BigDecimal value, String currency) {
  private static final char MINUS = '\u2212';

  /** Besides the ordinary space, the no-break, narrow no-break and thin ones. */
  private static final String SPACES = " \u00a0\u202f\u2009";

  private static final String GROUP_MARKS = ".,'\u2019" + SPACES;

  /** Where these are money, the decimal mark is a point. */
  private static final Set<String> POINT_CURRENCIES = Set.of("$", "US$", "£", "¥", "￥", "₹");

  /**
   * The amount that a text spells, if it has just one reading. So {@code 1,250} gives null, since
   * its comma may group thousands or start a fraction. A lone point starts a fraction, as it does
   * in a plain number, unless a currency leaves that open.
   */
  public static @Nullable Amount parse(String text) {
    if (!mayBeAmount(text)) {
      return null;
    }
    Amount byPoint = parse(text, '.');
    Amount byComma = parse(text, ',');
    if (byPoint == null || byComma == null) {
      return byPoint == null ? byComma : byPoint;
    }
    boolean settled =
        byPoint.equals(byComma)
            || hasDecimalPoint(byPoint.currency)
            || (byPoint.currency.isEmpty() && text.indexOf(',') < 0);
    return settled ? byPoint : null;
  }

  /** Whether amounts in this currency mark their decimals with a point. */
  public static boolean hasDecimalPoint(String currency) {
    return POINT_CURRENCIES.contains(currency);
  }

  /**
   * Turns most other text away at once: no amount has a small letter, or a digit after a capital.
   */
  public static boolean mayBeAmount(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      boolean isCode =
          next >= 'A' && next <= 'Z' && i + 1 < text.length() && isDigit(text.charAt(i + 1));
      if (isCode || (next >= 'a' && next <= 'z')) {
        return false;
      }
    }
    return true;
  }

  /** The amount that a text spells with this decimal mark, a point or a comma; or null. */
  public static @Nullable Amount parse(String text, char decimalMark) {
    int start = 0;
    int end = text.length();
    while (start < end && !isDigit(text.charAt(start))) {
      start++;
    }
    while (start < end && !isDigit(text.charAt(end - 1))) {
      end--;
    }
    if (start == end || text.length() > Typing.MOST_DIGITS) {
      return null;
    } else if (start > 0 && text.charAt(start - 1) == decimalMark) {
      start--;
    }
    BigDecimal magnitude = magnitude(text.substring(start, end), decimalMark);
    if (magnitude == null || end - start == text.length()) {
      return magnitude == null ? null : new Amount(magnitude, "");
    }
    Matcher around = Spelling.SHAPE.matcher(text.substring(0, start) + "#" + text.substring(end));
    return around.matches() ? Spelling.apply(around, magnitude) : null;
  }

  private static @Nullable BigDecimal magnitude(String digits, char decimalMark) {
    int point = digits.indexOf(decimalMark);
    String whole = ungrouped(point < 0 ? digits : digits.substring(0, point));
    String fraction = point < 0 ? "" : digits.substring(point + 1);
    return whole == null || !fraction.chars().allMatch(Amount::isDigit)
        ? null
        : new BigDecimal(fraction.isEmpty() ? whole : whole + "." + fraction);
  }

  /** Groups have three digits; in the Indian style, all but the last have two. */
  private static @Nullable String ungrouped(String whole) {
    int first = 0;
    while (first < whole.length() && isDigit(whole.charAt(first))) {
      first++;
    }
    if (first == whole.length()) {
      return whole;
    }
    char mark = whole.charAt(first);
    if (GROUP_MARKS.indexOf(mark) < 0) {
      return null;
    }
    String grouped = whole.replace(mark, '_');
    boolean fits =
        Spelling.THOUSANDS.matcher(grouped).matches()
            || (mark == ',' && Spelling.LAKHS.matcher(grouped).matches());
    return fits && whole.indexOf('_') < 0 ? grouped.replace("_", "") : null;
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** The grouping, signs and currency. Its patterns are compiled only once digits are found. */
  private static final class Spelling {
    static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}(_\\d{3})++");
    static final Pattern LAKHS = Pattern.compile("[1-9]\\d?(_\\d\\d(?=_))++_\\d{3}");

    private static final String SPACE = "[\\s" + SPACES + "]";
    private static final String SYMBOL = "[A-Z]{0,2}\\p{Sc}";
    private static final String SIGN = "[-+" + MINUS + "]";

    /** What stands around the digits, for which {@code #} stands. */
    static final Pattern SHAPE =
        Pattern.compile(
            String.join(
                SPACE + "*+",
                "",
                "(?<outer>" + SIGN + "|\\()?",
                "(?<before>" + SYMBOL + "|[A-Z]{3}(?=" + SPACE + "))?",
                "(?<inner>" + SIGN + "|\\()?",
                "#",
                "(?<near>[-)" + MINUS + "])?",
                "(?<after>" + SYMBOL + "|(?<=" + SPACE + ")[A-Z]{3})?",
                "(?<far>[-)" + MINUS + "])?",
                ""));

    static @Nullable Amount apply(Matcher around, BigDecimal magnitude) {
      String signs = joined(around, "outer", "inner", "near", "far").replace(MINUS, '-');
      String currency = joined(around, "before", "after");
      boolean isCode = currency.length() == 3 && Character.isLetter(currency.charAt(2));
      if ((around.group("before") != null && around.group("after") != null)
          || (isCode && !Codes.ALL.contains(currency))) {
        return null;
      }
      return switch (signs) {
        case "", "+" -> new Amount(magnitude, currency);
        case "-", "()" -> new Amount(magnitude.negate(), currency);
        default -> null;
      };
    }

    private static String joined(Matcher around, String... groups) {
      StringBuilder all = new StringBuilder();
      for (String group : groups) {
        all.append(around.group(group) == null ? "" : around.group(group));
      }
      return all.toString();
    }
  }

  private static final class Codes {
    static final Set<String> ALL =
        Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
  }
}
