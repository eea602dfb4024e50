package dev.spar.adapters.text;

import java.util.regex.Pattern;

/** Numbers written with commas, which mean different things in different files. */
final class CommaNumbers {
  private static final Pattern GROUPED =
      Pattern.compile("[-+]?[1-9]\\d{0,2}(?:,\\d{3}){1,20}(?:\\.\\d+)?");
  private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d+,\\d+");

  private static final Pattern ONE_GROUP = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");

  private CommaNumbers() {}

  /** Such as {@code 1.250}. */
  static boolean mayBeGroupedByPoint(String text) {
    return text.indexOf('.') > 0 && ONE_GROUP.matcher(text).matches();
  }

  /** Such as {@code 12,000.50}. */
  static boolean isGrouped(String text) {
    return text.indexOf(',') > 0 && GROUPED.matcher(text).matches();
  }

  /** Such as {@code 10,5}. */
  static boolean hasDecimalComma(String text) {
    return text.indexOf(',') > 0 && DECIMAL.matcher(text).matches();
  }
}
