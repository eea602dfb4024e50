package dev.spar.adapters.text;

import dev.spar.core.data.Type;
import dev.spar.core.value.Formats;

/**
 * What a column's values have shown so far, from which follows how all of them are read. Values
 * only ever add to it, in any order.
 */
record Evidence(int bits) {
  /** The lowest bits are the ways of {@link SpelledDate} that some value has ruled out. */
  private static final int WAYS = SpelledDate.ALL_WAYS;

  private static final int UNCONFIGURED = 1 << 8;
  private static final int NOT_NUMBER = 1 << 9;
  private static final int NOT_STRING = 1 << 10;
  private static final int LEADING_ZERO = 1 << 11;
  private static final int THOUSANDS = 1 << 12;
  private static final int FRACTION = 1 << 13;
  private static final int BEYOND_INT = 1 << 14;
  private static final int NUMBER = 1 << 15;
  private static final int STRING = 1 << 16;
  private static final int EMPTY_QUOTES = 1 << 17;
  private static final int NOT_DATE = WAYS | UNCONFIGURED;

  static final Evidence NONE = new Evidence(0);
  static final Evidence TEXT = new Evidence(NOT_DATE | NOT_NUMBER | STRING);
  static final Evidence CODE = new Evidence(NOT_DATE | NOT_NUMBER | STRING | LEADING_ZERO);
  static final Evidence GROUPED = new Evidence(NOT_DATE | NUMBER | THOUSANDS);
  static final Evidence BLANK = new Evidence(EMPTY_QUOTES);

  /** Of a value that has this type on its own; a date counts as spelled in the ISO way. */
  static Evidence of(Type type) {
    return switch (type) {
      case INT, DECIMAL -> new Evidence(NOT_DATE | NUMBER | NOT_STRING);
      case LONG -> new Evidence(NOT_DATE | NUMBER | NOT_STRING | BEYOND_INT);
      case FLOAT -> new Evidence(NOT_DATE | NUMBER | NOT_STRING | FRACTION);
      case DATE, DATETIME -> ofDate(SpelledDate.ISO, true);
      case STRING -> TEXT;
      default -> new Evidence(NOT_DATE | NOT_NUMBER | NOT_STRING);
    };
  }

  static Evidence ofDate(int ways, boolean inConfiguredFormat) {
    return new Evidence(
        (WAYS & ~ways) | NOT_NUMBER | (inConfiguredFormat ? NOT_STRING : UNCONFIGURED));
  }

  Evidence and(Evidence other) {
    return includes(other) ? this : new Evidence(bits | other.bits);
  }

  boolean includes(Evidence other) {
    return (other.bits & ~bits) == 0;
  }

  boolean isCodes() {
    return has(LEADING_ZERO);
  }

  boolean isGrouped() {
    return has(THOUSANDS) && !has(NOT_NUMBER);
  }

  int possibleWays() {
    return WAYS & ~bits;
  }

  /** How its dates are spelled; 0 unless it has only dates, not all in the configured formats. */
  int dateWays() {
    return has(UNCONFIGURED) ? possibleWays() : 0;
  }

  boolean isAmbiguous() {
    return Integer.bitCount(dateWays()) > 1;
  }

  /** The type in which integers are stored, so that a column of numbers has only one. */
  Type integerType() {
    if (has(NOT_NUMBER)) {
      return Type.INT;
    }
    return has(FRACTION) ? Type.FLOAT : has(BEYOND_INT) ? Type.LONG : Type.INT;
  }

  /** Programs that quote every field write {@code ""} for a number or a date that is missing. */
  boolean takesEmptyQuotesForNull() {
    return !has(STRING) && (bits & ~EMPTY_QUOTES) != 0;
  }

  private boolean hasRuleOf(Evidence other) {
    return isCodes() == other.isCodes()
        && isGrouped() == other.isGrouped()
        && dateWays() == other.dateWays();
  }

  boolean readsLike(Evidence other) {
    return hasRuleOf(other) && integerType() == other.integerType() && survives(other);
  }

  /** Whether the values behind it would be read as they were, in the light of more evidence. */
  boolean survives(Evidence later) {
    return (hasRuleOf(later) || (isReadAsAlone(this) && isReadAsAlone(later)))
        && (!has(NUMBER) || integerType() == later.integerType())
        && (!has(EMPTY_QUOTES) || takesEmptyQuotesForNull() == later.takesEmptyQuotesForNull());
  }

  /** Whether that rule gives each value behind this evidence the type that it has on its own. */
  private boolean isReadAsAlone(Evidence rule) {
    if (rule.isCodes()) {
      return !has(NOT_STRING);
    } else if (rule.isGrouped()) {
      return !has(THOUSANDS);
    }
    return rule.dateWays() == 0
        || (bits & ~EMPTY_QUOTES) == 0
        || (!has(UNCONFIGURED) && Formats.areDefault());
  }

  private boolean has(int bit) {
    return (bits & bit) != 0;
  }
}
