package dev.spar.core.value;

import dev.spar.core.data.Temporals;
import dev.spar.core.error.SplException;
import java.text.DateFormat;
import java.text.FieldPosition;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Any pattern, served by a {@link SimpleDateFormat} for each thread. That class knows only
 * milliseconds, so a longer fraction is taken out of the text before parsing, and put in after
 * formatting.
 */
final class GeneralDatePattern extends DatePattern {
  private static final TimeZone UTC = TimeZone.getTimeZone(ZoneOffset.UTC);
  private static final Pattern FRACTION = Pattern.compile("S{" + FRACTION_WIDTH + ",}");

  @SuppressWarnings("ThreadLocalUsage") // Patterns are few, and shared through a cache.
  private final ThreadLocal<SimpleDateFormat> formats;

  /** The pattern up to the end of its long fraction, which finds that in a text; or null. */
  @SuppressWarnings("ThreadLocalUsage")
  private final @Nullable ThreadLocal<SimpleDateFormat> throughFraction;

  private final int fractionWidth;

  /** What stands before the fraction: a letter if it touches another number, as in ssSSSSSS. */
  private final char beforeFraction;

  GeneralDatePattern(String pattern, Locale locale) {
    super(pattern);
    formats = forEachThread(strict(pattern, locale));
    String letters = unquoted(pattern);
    Matcher fraction = FRACTION.matcher(letters);
    boolean found = fraction.find();
    fractionWidth = found ? fraction.group().length() : 0;
    beforeFraction = found && fraction.start() > 0 ? letters.charAt(fraction.start() - 1) : ' ';
    SimpleDateFormat head = found ? strict(pattern.substring(0, fraction.end()), locale) : null;
    if (head != null) {
      head.setLenient(true);
    }
    throughFraction = head == null ? null : forEachThread(head);
  }

  private static ThreadLocal<SimpleDateFormat> forEachThread(SimpleDateFormat model) {
    return ThreadLocal.withInitial(() -> (SimpleDateFormat) model.clone());
  }

  private static SimpleDateFormat strict(String pattern, Locale locale) {
    GregorianCalendar calendar = new GregorianCalendar(UTC, locale);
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
  long micros(String text, boolean whole) {
    if (throughFraction == null) {
      return parse(formats.get(), text, new ParsePosition(0), whole);
    }
    ParsePosition position = new ParsePosition(0);
    if (parse(throughFraction.get(), text, position, false) == NONE) {
      return NONE;
    }
    int end = position.getIndex();
    int start = end;
    int least = Character.isLetter(beforeFraction) ? Math.max(0, end - fractionWidth) : 0;
    while (start > least && text.charAt(start - 1) >= '0' && text.charAt(start - 1) <= '9') {
      start--;
    }
    if (start > 0 && text.charAt(start - 1) == '-' && beforeFraction != '-') {
      return NONE; // SimpleDateFormat has read it as a sign.
    }
    String zeroed = text.substring(0, start) + "0".repeat(end - start) + text.substring(end);
    long seconds = parse(formats.get(), zeroed, new ParsePosition(0), whole);
    return seconds == NONE ? NONE : seconds + fraction(text, start, end);
  }

  private static long parse(
      SimpleDateFormat format, String text, ParsePosition position, boolean whole) {
    format.setTimeZone(UTC); // Formatting changes it, as does reading a zone's name.
    Date parsed = format.parse(text, position);
    return parsed == null || (whole && position.getIndex() < text.length())
        ? NONE
        : Temporals.ofMillis(parsed.getTime());
  }

  @Override
  @SuppressWarnings("JdkObsolete") // Only a StringBuffer tells where a field went.
  public String format(Object temporal, ZoneId zone) {
    LocalDateTime clock = Temporals.datetime(Temporals.micros(temporal));
    ZonedDateTime instant =
        !isZoned()
            ? clock.atZone(ZoneOffset.UTC)
            : temporal instanceof ZonedDateTime own ? own : clock.atZone(zone);
    SimpleDateFormat format = formats.get();
    format.setTimeZone(isZoned() ? TimeZone.getTimeZone(instant.getZone()) : UTC);
    FieldPosition millis = new FieldPosition(DateFormat.MILLISECOND_FIELD);
    StringBuffer text = format.format(Date.from(instant.toInstant()), new StringBuffer(), millis);
    if (fractionWidth > 0) {
      text.replace(
          millis.getBeginIndex(),
          millis.getEndIndex(),
          fraction(clock.toLocalTime(), fractionWidth));
    }
    return text.toString();
  }
}
