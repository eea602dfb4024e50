package dev.spar.adapters.excel;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a cell's number format makes of its number, and the days by which Excel counts time. */
enum NumberStyle {
  PLAIN(Type.FLOAT, "General"),
  DATE(Type.DATE, "yyyy-mm-dd"),
  TIME(Type.TIME, "hh:mm:ss"),
  DATETIME(Type.DATETIME, "yyyy-mm-dd hh:mm:ss"),
  /** A time while it is under a day. Beyond that it stays a number of days, and does not wrap. */
  DURATION(Type.TIME, "[h]:mm:ss");

  private static final int DAYS_TO_1970 = 25_569;
  private static final int DAYS_TO_1904 = 1462;

  /** Excel takes 1900 for a leap year, so the days before this one are off by one. */
  private static final int MARCH_1900 = 61;

  private static final int YEAR_10000 = 2_958_466;
  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(h+|m+|s+)])[^]]*]|general|g/\\S+");

  final Type type;

  /** The format that Spar writes. */
  final String format;

  NumberStyle(Type type, String format) {
    this.type = type;
    this.format = format;
  }

  static NumberStyle ofValue(@Nullable Object value) {
    return switch (Type.of(value)) {
      case DATE -> DATE;
      case TIME -> TIME;
      case DATETIME -> DATETIME;
      default -> PLAIN;
    };
  }

  /** The style of a format that the workbook spells out or, failing that, of a built-in one. */
  static NumberStyle of(int id, @Nullable String format) {
    if (format == null || format.startsWith("reserved-")) {
      return switch (id) {
        case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58 -> DATE;
        case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56 -> TIME;
        case 22 -> DATETIME;
        case 46 -> DURATION;
        default -> PLAIN;
      };
    }
    String codes = LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    if (ELAPSED.matcher(codes).find()) {
      return DURATION;
    }
    boolean time = codes.contains("h") || codes.contains("s");
    boolean date = codes.contains("y") || codes.contains("d") || (!time && codes.contains("m"));
    return date ? (time ? DATETIME : DATE) : time ? TIME : PLAIN;
  }

  boolean isTemporal(double number) {
    return this != PLAIN && number >= 0 && number < (this == DURATION ? 1 : YEAR_10000);
  }

  /** The {@link Type#word} of a number that {@link #isTemporal}. */
  long word(double days, boolean from1904) {
    int shift = from1904 ? DAYS_TO_1904 : days < MARCH_1900 ? 1 : 0;
    // A number of days is too coarse for microseconds.
    long micros =
        Temporals.ofMillis(Math.round(days * Temporals.toMillis(Temporals.DAY)))
            + (shift - DAYS_TO_1970) * Temporals.DAY;
    long timeOfDay = Math.floorMod(micros, Temporals.DAY);
    return type == Type.TIME ? timeOfDay : type == Type.DATE ? micros - timeOfDay : micros;
  }

  /** The number that stands for a date, time or datetime; NaN if Excel has none. */
  static double days(Object temporal, boolean from1904) {
    long micros = Temporals.micros(temporal);
    if (temporal instanceof LocalTime) {
      return (double) micros / Temporals.DAY;
    }
    double days = (double) (micros + DAYS_TO_1970 * Temporals.DAY) / Temporals.DAY;
    days -= from1904 ? DAYS_TO_1904 : days < MARCH_1900 ? 1 : 0;
    return days >= (from1904 ? 0 : 1) && days < YEAR_10000 ? days : Double.NaN;
  }
}
