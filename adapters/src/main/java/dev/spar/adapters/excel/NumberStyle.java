package dev.spar.adapters.excel;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's number format makes of its number, and the days by which Excel counts time.
 *
 * @param shows a date, time or datetime; a float for any other format, such as that of a duration
 * @param micros whether the number is exact to the microsecond. Other programs' numbers have noise
 *     below the millisecond, so Spar marks its formats with an empty literal, which shows nothing
 * @param format empty for a built-in one that is not spelled out
 */
record NumberStyle(Type shows, boolean micros, String format) {
  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(h+|m+|s+)])[^]]*]|(?<=s]?)[.,]0+|am/pm|a/p");
  private static final Pattern DIGITS = Pattern.compile("[0#?]|general|g/");

  /** A run of letters that has others than the codes of dates, eras and ISO 8601 is a word. */
  private static final Pattern WORD = Pattern.compile("(?<![a-z])[ymdhsegtz]*+[a-z]++");

  private static final String COLOUR_AND_LOCALE = "^(?:\\[(?![hms]+])[^]]*])*+";
  private static final String MARK = "\"\"";
  private static final Pattern MARKED = Pattern.compile(COLOUR_AND_LOCALE + MARK + "[^;]");

  static final NumberStyle PLAIN = of(0, "General");
  static final NumberStyle DATE = of(0, "yyyy-mm-dd");
  static final NumberStyle TIME = of(0, "hh:mm:ss");
  static final NumberStyle DATETIME = of(0, "yyyy-mm-dd hh:mm:ss");

  /** For whole seconds, milliseconds and microseconds. Excel shows no more than three places. */
  private static final List<NumberStyle> TIMES = byFraction(TIME);

  private static final List<NumberStyle> DATETIMES = byFraction(DATETIME);

  private static final int DAYS_TO_1970 = 25_569;
  private static final int DAYS_TO_1904 = 1462;

  /** Excel takes 1900 for a leap year, so the days before this one are off by one. */
  private static final int MARCH_1900 = 61;

  private static final int YEAR_10000 = 2_958_466;

  private static List<NumberStyle> byFraction(NumberStyle seconds) {
    NumberStyle millis = of(0, seconds.format + ".000");
    return List.of(seconds, millis, millis.withMicros());
  }

  /** The style that Spar writes. */
  static NumberStyle ofValue(@Nullable Object value) {
    if (value == null || !Type.of(value).isTemporal()) {
      return PLAIN;
    } else if (value instanceof LocalDate) {
      return DATE;
    }
    long fraction = Temporals.micros(value) % Temporals.SECOND;
    return (value instanceof LocalTime ? TIMES : DATETIMES)
        .get(fraction == 0 ? 0 : fraction % Temporals.MILLISECOND == 0 ? 1 : 2);
  }

  /** The style of a format that the workbook spells out or, failing that, of a built-in one. */
  static NumberStyle of(int id, @Nullable String format) {
    if (format == null || format.startsWith("reserved-")) {
      Type shows =
          switch (id) {
            case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58 -> Type.DATE;
            case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56 -> Type.TIME;
            case 22 -> Type.DATETIME;
            default -> Type.FLOAT;
          };
      return new NumberStyle(shows, false, "");
    }
    String codes =
        Arrays.stream(LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll(" ").split(";"))
            .filter(section -> !section.isBlank())
            .findFirst()
            .orElse("");
    boolean elapsed = ELAPSED.matcher(codes).find();
    return new NumberStyle(
        elapsed ? Type.FLOAT : shownBy(codes), MARKED.matcher(format).find(), format);
  }

  /** Letters beside the digits of a number are a unit or a currency. */
  private static Type shownBy(String codes) {
    boolean year = codes.contains("yy");
    if (!year && DIGITS.matcher(codes).find()) {
      return Type.FLOAT;
    }
    String fields = WORD.matcher(codes).replaceAll("");
    boolean time = fields.contains("h") || fields.contains("s");
    boolean date =
        year || fields.contains("y") || fields.contains("d") || (!time && fields.contains("m"));
    return date ? (time ? Type.DATETIME : Type.DATE) : time ? Type.TIME : Type.FLOAT;
  }

  boolean isGeneral() {
    return format.equals(PLAIN.format);
  }

  private NumberStyle withMicros() {
    return of(0, format.replaceFirst(COLOUR_AND_LOCALE, "$0" + MARK));
  }

  /**
   * The style nearest to this one of a cell under which a temporal value of another style reads
   * back.
   */
  NumberStyle holding(NumberStyle value) {
    boolean suits = value.shows == Type.TIME ? shows == Type.TIME : shows != Type.FLOAT;
    if (suits && (micros || !value.micros)) {
      return this;
    }
    return suits && !format.isEmpty() ? withMicros() : value;
  }

  /** Not for a day that no calendar has, such as Excel's 1900-02-29. */
  boolean isTemporal(double number, boolean from1904) {
    return shows != Type.FLOAT
        && number >= 0
        && number < YEAR_10000
        && (from1904 || (int) number != MARCH_1900 - 1);
  }

  /** Of a number that {@link #isTemporal}: a datetime if the format hides a part of it. */
  Type typeOf(double days) {
    long time = sinceDayZero(days);
    boolean hides = shows == Type.TIME ? time >= Temporals.DAY : time % Temporals.DAY != 0;
    return hides ? Type.DATETIME : shows;
  }

  /** The {@link Type#word} of a number that {@link #isTemporal}. */
  long word(double days, boolean from1904) {
    long time = sinceDayZero(days);
    return shows == Type.TIME && time < Temporals.DAY
        ? time
        : time + (shift(days < MARCH_1900, from1904) - DAYS_TO_1970) * Temporals.DAY;
  }

  private long sinceDayZero(double days) {
    long whole = (long) days;
    long tick = micros ? 1 : Temporals.MILLISECOND;
    long ticksADay = Temporals.DAY / tick;
    return whole * Temporals.DAY + Math.round((days - (double) whole) * (double) ticksADay) * tick;
  }

  private static int shift(boolean beforeMarch1900, boolean from1904) {
    return from1904 ? DAYS_TO_1904 : beforeMarch1900 ? 1 : 0;
  }

  /** The nearest number to a date, time or datetime; NaN if Excel has none. */
  static double days(Object temporal, boolean from1904) {
    long time = Temporals.micros(temporal);
    if (temporal instanceof LocalTime) {
      return (double) time / Temporals.DAY;
    }
    time += DAYS_TO_1970 * Temporals.DAY;
    time -= shift(time < MARCH_1900 * Temporals.DAY, from1904) * Temporals.DAY;
    double days = (double) time / Temporals.DAY;
    return days >= (from1904 ? 0 : 1) && days < YEAR_10000 ? days : Double.NaN;
  }
}
