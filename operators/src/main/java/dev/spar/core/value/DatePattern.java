package dev.spar.core.value;

import dev.spar.core.data.Instants;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.ZoneClock;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A {@code SimpleDateFormat} pattern in the proleptic Gregorian calendar, in which four or more
 * {@code S} are the places of a fraction of a second. Parsing is strict about values but not about
 * widths. Threads may share one.
 */
public abstract sealed class DatePattern permits NumericDatePattern, GeneralDatePattern {
  /** What parsing gives for text that does not fit. */
  public static final long NONE = Long.MIN_VALUE;

  private record Localised(String pattern, String language) {}

  private static final Memo<String, DatePattern> ENGLISH =
      new Memo<>(pattern -> compile(pattern, Locale.ENGLISH));

  private static final long YEAR_100 = Temporals.micros(LocalDate.of(100, 1, 1));

  /** Fewer {@code S} than this are a number of milliseconds. */
  static final int FRACTION_WIDTH = 4;

  private final String pattern;
  private final boolean zoned;
  private final boolean fullYear;
  private final long finestUnit;

  DatePattern(String pattern) {
    this.pattern = pattern;
    String letters = unquoted(pattern);
    zoned = letters.contains("z") || letters.contains("Z") || letters.contains("X");
    fullYear = letters.contains("yyy");
    if (letters.contains("S") || letters.contains("s")) {
      finestUnit = letters.contains("S") ? 1 : Temporals.SECOND;
    } else if (letters.contains("m")) {
      finestUnit = 60 * Temporals.SECOND;
    } else {
      finestUnit =
          letters.chars().anyMatch(letter -> "HhKka".indexOf(letter) >= 0)
              ? 3600 * Temporals.SECOND
              : Temporals.DAY;
    }
  }

  /** Fails with a BAD_ARGUMENT if the pattern is malformed. */
  public static DatePattern of(String pattern) {
    return ENGLISH.get(pattern);
  }

  /** With the names of months and days in a language such as {@code fr}; null is English. */
  public static DatePattern of(String pattern, @Nullable String language) {
    return language == null ? of(pattern) : Foreign.PATTERNS.get(new Localised(pattern, language));
  }

  private static DatePattern compile(String pattern, Locale locale) {
    DatePattern numeric = NumericDatePattern.tryCompile(pattern);
    return numeric != null ? numeric : new GeneralDatePattern(pattern, locale);
  }

  /** The pattern with blanks in place of its quoted text. */
  static String unquoted(String pattern) {
    char[] letters = pattern.toCharArray();
    boolean quoted = false;
    for (int i = 0; i < letters.length; i++) {
      quoted ^= letters[i] == '\'';
      letters[i] = quoted ? ' ' : letters[i];
    }
    return new String(letters);
  }

  /** The microseconds for which its text stays the same, unless it shows a zone. */
  final long finestUnit() {
    return finestUnit;
  }

  /** Whether it shows a zone or an offset. */
  final boolean isZoned() {
    return zoned;
  }

  /**
   * Wall-clock microseconds (see {@link Temporals}), or {@link #NONE}. Text may be left over. An
   * offset in it is converted to the machine's zone; {@link #read} keeps the instant.
   */
  public final long parse(String text) {
    return wallClock(micros(text, false));
  }

  /** Like {@link #parse(String)}, but no text may be left over. */
  public final long parseWhole(String text) {
    return wallClock(micros(text, true));
  }

  private long wallClock(long micros) {
    return zoned && micros != NONE
        ? ZoneClock.of(ZoneId.systemDefault()).wallClock(micros)
        : micros;
  }

  /**
   * A {@code LocalDateTime} or, if the pattern shows a zone, a {@code ZonedDateTime} in the given
   * one. Null if the text does not fit, as {@code 5/3/24} does not fit {@code d/M/yyyy}: that
   * pattern gives no year under 100.
   *
   * @param whole whether no text may be left over
   */
  public final @Nullable Temporal read(String text, boolean whole, ZoneId zone) {
    long micros = micros(text, whole);
    if (micros == NONE || (fullYear && micros < YEAR_100)) {
      return null;
    }
    return zoned ? Instants.of(micros, zone) : Temporals.datetime(micros);
  }

  /**
   * Microseconds since 1970: UTC if it shows a zone, or else on the wall clock. Or {@link #NONE}.
   */
  abstract long micros(String text, boolean whole);

  /** The text of a date (at midnight), a time (on 1970-01-01) or a datetime. */
  public final String format(Object temporal) {
    return format(temporal, zoned ? ZoneId.systemDefault() : ZoneOffset.UTC);
  }

  /** Likewise, with the zone to show for a value that is no instant. */
  public abstract String format(Object temporal, ZoneId zone);

  /** The microseconds that the digits after a second's point stand for. */
  static int fraction(String text, int start, int end) {
    int micros = 0;
    for (int at = start; at < start + 6; at++) {
      micros = micros * 10 + (at < end ? text.charAt(at) - '0' : 0);
    }
    return micros;
  }

  /** That many digits after a second's point. */
  static String fraction(LocalTime time, int width) {
    String nanos =
        Integer.toString(1_000_000_000 + time.get(ChronoField.NANO_OF_SECOND)).substring(1);
    return width <= nanos.length()
        ? nanos.substring(0, width)
        : nanos + "0".repeat(width - nanos.length());
  }

  /** The pattern as it was written. */
  @Override
  public final String toString() {
    return pattern;
  }

  private static final class Foreign {
    static final Memo<Localised, DatePattern> PATTERNS =
        new Memo<>(
            key -> compile(key.pattern(), Locale.forLanguageTag(key.language().replace('_', '-'))));
  }
}
