package dev.spar.adapters.text;

import dev.spar.adapters.table.SpelledDate;
import dev.spar.adapters.table.SpelledNumber;
import dev.spar.core.data.Type;
import dev.spar.core.value.Amount;
import dev.spar.core.value.Formats;
import dev.spar.core.value.Typing;
import org.jspecify.annotations.Nullable;

/**
 * What a column's values have shown so far, from which follows how all of them are read. Values
 * only ever add to it, in any order.
 *
 * @param currency that of its amounts; empty if they name none
 */
record TypeEvidence(long bits, String currency) {
  /** What a column is read as. */
  enum Kind {
    /** It has shown no value yet. */
    EMPTY,
    /** Strings throughout. */
    CODES,
    /** Dates in one of the ways of {@link SpelledDate}. */
    DATES,
    /** Dates and times in the configured formats. */
    MOMENTS,
    NUMBERS,
    FLAGS,
    /** Strings, among which other values may stand. */
    TEXT,
    /** Values of several types, none of them a string. */
    MIXED
  }

  /** The lowest bits are the ways of {@link SpelledDate} that some value has ruled out. */
  private static final long WAYS = SpelledDate.ALL_WAYS;

  // What some value is.
  private static final long STRING = 1L << 12;
  private static final long LEADING_ZERO = 1L << 13;
  private static final long NUMBER = 1L << 14;
  private static final long MOMENT = 1L << 15;
  private static final long FLAG = 1L << 16;
  private static final long STRUCTURE = 1L << 17;
  private static final long UNCONFIGURED = 1L << 18;
  private static final long EMPTY_QUOTES = 1L << 19;
  private static final long MISSING_WORD = 1L << 20;
  private static final long FAMILIES = STRING | NUMBER | MOMENT | FLAG | STRUCTURE;

  // Whether some value, taken on its own, is a string or is none.
  private static final long STRING_ALONE = 1L << 21;
  private static final long NOT_STRING = 1L << 22;

  // What some number is.
  private static final long BEYOND_INT = 1L << 23;
  private static final long FRACTION_BY_POINT = 1L << 24;
  private static final long FRACTION_BY_COMMA = 1L << 25;
  private static final long NOT_BY_POINT = 1L << 26;
  private static final long NOT_BY_COMMA = 1L << 27;
  private static final long TWO_READINGS = 1L << 28;
  private static final long AMOUNT = 1L << 29;
  private static final long OTHER_CURRENCY = 1L << 30;

  /** The decimal mark is stated, or an amount such as {@code 1.299,99} shows it beyond doubt. */
  private static final long SURE_MARK = 1L << 31;

  // A number with two readings is an error if the mark is open, is a comma, or is not sure.
  private static final long NEEDS_A_MARK = 1L << 32;
  private static final long NEEDS_A_POINT = 1L << 33;
  private static final long NEEDS_A_SURE_MARK = 1L << 34;

  static final TypeEvidence NONE = new TypeEvidence(0);
  static final TypeEvidence TEXT = new TypeEvidence(WAYS | STRING);
  static final TypeEvidence CODE = new TypeEvidence(WAYS | STRING | LEADING_ZERO);
  static final TypeEvidence BLANK = new TypeEvidence(EMPTY_QUOTES);
  static final TypeEvidence MISSING = new TypeEvidence(MISSING_WORD);
  static final TypeEvidence CAPITAL_FLAG = new TypeEvidence(WAYS | FLAG | STRING_ALONE);

  /** Of a plain number such as {@code 10.5}. */
  static final TypeEvidence DECIMAL_POINT = new TypeEvidence(WAYS | NUMBER | NOT_BY_COMMA);

  /** Of a plain number such as {@code 1.250}. */
  static final TypeEvidence EITHER_POINT = new TypeEvidence(WAYS | NUMBER | TWO_READINGS);

  /** Of a number such as {@code 10,5}, in a column that is known to have such. */
  static final TypeEvidence DECIMAL_COMMA =
      new TypeEvidence(WAYS | NUMBER | NOT_BY_POINT | FRACTION_BY_COMMA | STRING_ALONE);

  private TypeEvidence(long bits) {
    this(bits, "");
  }

  /** Of a value that has this type on its own; a date counts as spelled in the ISO way. */
  static TypeEvidence of(Type type) {
    return switch (type) {
      case INT, DECIMAL -> new TypeEvidence(WAYS | NUMBER | NOT_STRING);
      case LONG -> new TypeEvidence(WAYS | NUMBER | NOT_STRING | BEYOND_INT);
      case FLOAT -> new TypeEvidence(WAYS | NUMBER | NOT_STRING | FRACTION_BY_POINT);
      case DATE, DATETIME -> ofDate(SpelledDate.ISO, true);
      case TIME -> new TypeEvidence(WAYS | MOMENT | NOT_STRING);
      case BOOL -> new TypeEvidence(WAYS | FLAG | NOT_STRING);
      case STRING -> TEXT;
      default -> new TypeEvidence(WAYS | STRUCTURE | NOT_STRING);
    };
  }

  static TypeEvidence ofDate(int ways, boolean inConfiguredFormat) {
    return new TypeEvidence(
        (WAYS & ~ways) | MOMENT | (inConfiguredFormat ? NOT_STRING : UNCONFIGURED | STRING_ALONE));
  }

  static TypeEvidence of(SpelledNumber number, TextDialect dialect) {
    SpelledNumber.Style style = number.style();
    long bits = WAYS | NUMBER | (style == SpelledNumber.Style.PLAIN ? NOT_STRING : STRING_ALONE);
    bits |= bitsOf(number.byPoint(), NOT_BY_POINT, FRACTION_BY_POINT);
    bits |= bitsOf(number.byComma(), NOT_BY_COMMA, FRACTION_BY_COMMA);
    bits |= number.hasTwoReadings() ? TWO_READINGS : 0;
    char stated = dialect.rules().decimalMark();
    if (stated != 0) {
      bits |= SURE_MARK | AMOUNT | (stated == ',' ? NOT_BY_POINT : NOT_BY_COMMA);
    } else if (style == SpelledNumber.Style.AMOUNT) {
      bits |= AMOUNT | (number.byPoint() == null || number.byComma() == null ? SURE_MARK : 0);
    } else if (style == SpelledNumber.Style.ONE_COMMA && dialect.csv()) {
      bits |= AMOUNT;
    }
    return new TypeEvidence(
        stated == 0 && number.hasTwoReadings() ? bits | needs(number, dialect) : bits,
        number.currency());
  }

  private static long bitsOf(@Nullable String reading, long ifNone, long ifFraction) {
    Number value = reading == null ? null : Typing.fileNumber(reading);
    return value == null
        ? ifNone
        : value instanceof Double ? ifFraction : value instanceof Long ? BEYOND_INT : 0;
  }

  /** What it takes to choose between the readings of a number such as {@code 1,250}. */
  private static long needs(SpelledNumber number, TextDialect dialect) {
    if (number.preferring(false).contains(".")) {
      return !number.currency().isEmpty() || dialect.groupsByPointsPerhaps() ? NEEDS_A_MARK : 0;
    } else if (number.style() != SpelledNumber.Style.ONE_COMMA) {
      return dialect.groupsThousands() ? 0 : NEEDS_A_MARK;
    }
    return dialect.groupsThousands()
        ? NEEDS_A_POINT
        : dialect.hasDecimalComma() ? NEEDS_A_SURE_MARK : NEEDS_A_MARK;
  }

  TypeEvidence and(TypeEvidence other) {
    if (includes(other)) {
      return this;
    }
    long both = bits | other.bits;
    if (!currency.isEmpty() && !other.currency.isEmpty() && !currency.equals(other.currency)) {
      both |= OTHER_CURRENCY;
    }
    return new TypeEvidence(
        both, (both & OTHER_CURRENCY) != 0 ? "" : currency.isEmpty() ? other.currency : currency);
  }

  boolean includes(TypeEvidence other) {
    return (other.bits & ~bits) == 0
        && (other.currency.isEmpty() || has(OTHER_CURRENCY) || other.currency.equals(currency));
  }

  Kind kind() {
    long families = bits & FAMILIES;
    if (has(STRING)) {
      return has(LEADING_ZERO) ? Kind.CODES : Kind.TEXT;
    } else if (families == NUMBER) {
      boolean oneStyle = !has(OTHER_CURRENCY) && !(has(NOT_BY_POINT) && has(NOT_BY_COMMA));
      return oneStyle && (has(AMOUNT) || !has(STRING_ALONE)) ? Kind.NUMBERS : Kind.TEXT;
    } else if (families == MOMENT) {
      return !has(UNCONFIGURED) ? Kind.MOMENTS : possibleWays() != 0 ? Kind.DATES : Kind.TEXT;
    } else if (families == FLAG) {
      return Kind.FLAGS;
    }
    return has(STRING_ALONE | MISSING_WORD) ? Kind.TEXT : families == 0 ? Kind.EMPTY : Kind.MIXED;
  }

  boolean isCodes() {
    return has(LEADING_ZERO);
  }

  /**
   * Whether a value is text whatever the others are, so that no rule for a whole column can fit.
   */
  boolean hasText() {
    return has(STRING);
  }

  /** Whether it has text and nothing else, which no further value can make anything but strings. */
  boolean hasOnlyText() {
    return has(STRING) && !has(NOT_STRING);
  }

  boolean hasDecimalComma() {
    return has(NOT_BY_POINT) && !has(NOT_BY_COMMA);
  }

  boolean hasSureMark() {
    return has(SURE_MARK);
  }

  boolean mayHaveDecimalComma() {
    return !has(NOT_BY_COMMA);
  }

  /** Whether some number is spelled otherwise than a program would. */
  boolean hasAmounts() {
    return has(NUMBER) && has(STRING_ALONE);
  }

  boolean hasCurrencies() {
    return has(OTHER_CURRENCY);
  }

  /** Whether it has numbers, and all are plain integers. */
  boolean hasOnlyIntegers() {
    return has(NUMBER) && !has(STRING_ALONE | FRACTION_BY_POINT | NOT_BY_COMMA | TWO_READINGS);
  }

  int possibleWays() {
    return (int) (WAYS & ~bits);
  }

  /** How its dates are spelled; 0 unless it has only dates, not all in the configured formats. */
  int dateWays() {
    return has(UNCONFIGURED) ? possibleWays() : 0;
  }

  /** Whether its dates or its numbers can be read in two ways. */
  boolean isAmbiguous() {
    return Integer.bitCount(dateWays()) > 1 || hasAmbiguousMark();
  }

  boolean hasAmbiguousMark() {
    if (!has(NEEDS_A_MARK | NEEDS_A_POINT | NEEDS_A_SURE_MARK)
        || has(SURE_MARK)
        || kind() != Kind.NUMBERS) {
      return false;
    } else if (has(NOT_BY_POINT)) {
      return has(NEEDS_A_POINT | NEEDS_A_SURE_MARK);
    }
    return !Amount.hasDecimalPoint(currency)
        && (has(NEEDS_A_SURE_MARK) || (has(NEEDS_A_MARK) && !has(NOT_BY_COMMA)));
  }

  /** The type in which integers are stored, so that a column of numbers has only one. */
  Type integerType() {
    if (kind() != Kind.NUMBERS) {
      return Type.INT;
    }
    boolean hasFraction = has(hasDecimalComma() ? FRACTION_BY_COMMA : FRACTION_BY_POINT);
    return hasFraction ? Type.FLOAT : has(BEYOND_INT) ? Type.LONG : Type.INT;
  }

  /** Programs that quote every field write {@code ""} for a number or a date that is missing. */
  boolean takesEmptyQuotesForNull() {
    return switch (kind()) {
      case EMPTY, CODES, TEXT -> false;
      default -> true;
    };
  }

  /** Whether the values behind it would be read as they were, in the light of more evidence. */
  boolean survives(TypeEvidence later) {
    Kind then = later.kind();
    boolean same =
        switch (kind()) {
          case EMPTY -> true;
          case NUMBERS ->
              then == Kind.NUMBERS && keepsMark(later) && integerType() == later.integerType();
          case TEXT -> then == Kind.TEXT || (then == Kind.CODES && !has(NOT_STRING));
          case MOMENTS -> then == Kind.MOMENTS || (then == Kind.DATES && Formats.areDefault());
          case DATES -> dateWays() == later.dateWays();
          default -> then == kind();
        };
    return same
        && (!has(EMPTY_QUOTES) || takesEmptyQuotesForNull() == later.takesEmptyQuotesForNull());
  }

  /** Whether its numbers that have two readings would keep the one that they were given. */
  boolean keepsMark(TypeEvidence later) {
    return !has(TWO_READINGS)
        || (hasDecimalComma() == later.hasDecimalComma()
            && hasAmbiguousMark() == later.hasAmbiguousMark());
  }

  private boolean has(long anyOf) {
    return (bits & anyOf) != 0;
  }
}
