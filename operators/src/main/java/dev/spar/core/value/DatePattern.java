package dev.spar.core.value;

import dev.spar.core.data.Temporals;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A {@code SimpleDateFormat} pattern over wall-clock values in the proleptic Gregorian calendar.
 * Parsing is strict about values but not about widths. Threads may share one.
 */
public abstract sealed class DatePattern permits NumericDatePattern, GeneralDatePattern {
  /** What parsing gives for text that does not fit. */
  public static final long NONE = Long.MIN_VALUE;

  private record Localised(String pattern, String language) {}

  private static final LocalDate EPOCH = LocalDate.of(1970, 1, 1);
  private static final Memo<String, DatePattern> ENGLISH =
      new Memo<>(pattern -> compile(pattern, Locale.ENGLISH));

  private final String pattern;

  DatePattern(String pattern) {
    this.pattern = pattern;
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

  /** Wall-clock microseconds (see {@link Temporals}), or {@link #NONE}. Text may be left over. */
  public final long parse(String text) {
    return parse(text, false);
  }

  /** Like {@link #parse(String)}, but no text may be left over. */
  public final long parseWhole(String text) {
    return parse(text, true);
  }

  abstract long parse(String text, boolean whole);

  public final @Nullable LocalDate parseDate(String text) {
    long micros = parse(text);
    return micros == NONE ? null : Temporals.date(micros);
  }

  public final @Nullable LocalTime parseTime(String text) {
    long micros = parse(text);
    return micros == NONE ? null : Temporals.time(micros);
  }

  public final @Nullable LocalDateTime parseDatetime(String text) {
    long micros = parse(text);
    return micros == NONE ? null : Temporals.datetime(micros);
  }

  /** The text of a date (at midnight), a time (on 1970-01-01) or a datetime. */
  public final String format(Object temporal) {
    if (temporal instanceof LocalDate date) {
      return format(date, LocalTime.MIDNIGHT);
    }
    return temporal instanceof LocalDateTime moment
        ? format(moment.toLocalDate(), moment.toLocalTime())
        : format(EPOCH, (LocalTime) temporal);
  }

  abstract String format(LocalDate date, LocalTime time);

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
