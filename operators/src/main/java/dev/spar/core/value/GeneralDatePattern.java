package dev.spar.core.value;

import dev.spar.core.data.Temporals;
import dev.spar.core.error.SplException;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** Any pattern, served by a {@link SimpleDateFormat} for each thread. */
final class GeneralDatePattern extends DatePattern {
  /** The local zone if the pattern shows one; otherwise UTC, whose clocks never jump. */
  private final ZoneId zone;

  @SuppressWarnings("ThreadLocalUsage") // Patterns are few, and shared through a cache.
  private final ThreadLocal<SimpleDateFormat> formats;

  GeneralDatePattern(String pattern, Locale locale) {
    super(pattern);
    boolean showsZone = pattern.replaceAll("'[^']*'", "").matches("(?s).*[zZX].*");
    zone = showsZone ? ZoneId.systemDefault() : ZoneOffset.UTC;
    SimpleDateFormat model = strict(pattern, locale, TimeZone.getTimeZone(zone));
    formats = ThreadLocal.withInitial(() -> (SimpleDateFormat) model.clone());
  }

  private static SimpleDateFormat strict(String pattern, Locale locale, TimeZone zone) {
    GregorianCalendar calendar = new GregorianCalendar(zone, locale);
    calendar.setGregorianChange(Date.from(Instant.ofEpochMilli(Long.MIN_VALUE)));
    calendar.setLenient(false);
    try {
      SimpleDateFormat format = new SimpleDateFormat(pattern, locale);
      format.setCalendar(calendar);
      return format;
    } catch (IllegalArgumentException malformed) {
      throw SplException.badArgument("\"" + pattern + "\" is not a date pattern")
          .hint("Use letters as in yyyy-MM-dd HH:mm:ss, and put other words in single quotes.");
    }
  }

  @Override
  long parse(String text, boolean whole) {
    SimpleDateFormat format = formats.get();
    TimeZone own = format.getTimeZone();
    ParsePosition position = new ParsePosition(0);
    Date parsed = format.parse(text, position);
    format.setTimeZone(own); // Reading a zone's name changes it.
    if (parsed == null || (whole && position.getIndex() < text.length())) {
      return NONE;
    }
    return Temporals.micros(LocalDateTime.ofInstant(parsed.toInstant(), zone));
  }

  @Override
  String format(LocalDate date, LocalTime time) {
    return formats.get().format(Date.from(date.atTime(time).atZone(zone).toInstant()));
  }
}
