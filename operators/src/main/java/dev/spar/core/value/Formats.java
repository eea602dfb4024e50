package dev.spar.core.value;

import dev.spar.core.data.Temporals;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The three patterns by which the whole process reads and writes dates, times and datetimes. */
public final class Formats {
  private record Patterns(DatePattern date, DatePattern time, DatePattern datetime) {}

  private static final Patterns DEFAULTS =
      new Patterns(
          DatePattern.of("yyyy-MM-dd"),
          DatePattern.of("HH:mm:ss"),
          DatePattern.of("yyyy-MM-dd HH:mm:ss"));

  private static volatile Patterns configured = DEFAULTS;
  private static volatile boolean areDefault = true;

  private Formats() {}

  /** Sets all three; null stands for the default. */
  public static synchronized void configure(
      @Nullable String date, @Nullable String time, @Nullable String datetime) {
    configured =
        new Patterns(
            date == null ? DEFAULTS.date() : DatePattern.of(date),
            time == null ? DEFAULTS.time() : DatePattern.of(time),
            datetime == null ? DEFAULTS.datetime() : DatePattern.of(datetime));
    areDefault =
        date().toString().equals(DEFAULTS.date().toString())
            && time().toString().equals(DEFAULTS.time().toString())
            && datetime().toString().equals(DEFAULTS.datetime().toString());
  }

  public static boolean areDefault() {
    return areDefault;
  }

  public static DatePattern date() {
    return configured.date();
  }

  public static DatePattern time() {
    return configured.time();
  }

  public static DatePattern datetime() {
    return configured.datetime();
  }

  /** The datetime, date or time that all of the text spells, or null. */
  public static @Nullable Object recognise(String text) {
    long micros = date().parseWhole(text);
    if (micros != DatePattern.NONE) {
      return Temporals.date(micros);
    }
    micros = datetime().parseWhole(text);
    if (micros != DatePattern.NONE) {
      return Temporals.datetime(micros);
    }
    micros = time().parseWhole(text);
    return micros == DatePattern.NONE ? withFraction(text) : Temporals.time(micros);
  }

  /** A time or datetime in its default format, followed by a fraction of a second; or null. */
  private static @Nullable Object withFraction(String text) {
    int point = text.lastIndexOf('.');
    if (point < "H:m:s".length() || text.lastIndexOf(':', point) < point - ":ss".length()) {
      return null;
    }
    LocalTime fraction = IsoDatePattern.parseTime("0:0:0" + text.substring(point));
    Object whole =
        fraction == null || text.indexOf('.') < point ? null : recognise(text.substring(0, point));
    if (fraction != null && whole instanceof LocalTime clock && isDefault(Patterns::time)) {
      return clock.plusNanos(fraction.toNanoOfDay());
    }
    return fraction != null
            && whole instanceof LocalDateTime moment
            && isDefault(Patterns::datetime)
        ? moment.plusNanos(fraction.toNanoOfDay())
        : null;
  }

  /** The text of a date, time or datetime. */
  public static String format(Object temporal) {
    if (temporal instanceof LocalDate day) {
      return date().format(day);
    }
    return temporal instanceof LocalTime clock ? time().format(clock) : datetime().format(temporal);
  }

  /**
   * Like {@link #format}, but a default format is followed by any fraction of a second, and by an
   * instant's offset in the hour that the clocks show twice.
   */
  static String exact(Temporal temporal) {
    if (temporal instanceof ZonedDateTime instant && isDefault(Patterns::datetime)) {
      LocalDateTime clock = instant.toLocalDateTime();
      boolean twice = instant.getZone().getRules().getValidOffsets(clock).size() > 1;
      return exact(clock) + (twice ? instant.getOffset().getId() : "");
    } else if (temporal instanceof LocalTime clock && isDefault(Patterns::time)) {
      return format(clock) + fraction(clock);
    } else if (temporal instanceof LocalDateTime moment && isDefault(Patterns::datetime)) {
      return moment.toLocalDate()
          + " "
          + DEFAULTS.time().format(moment.toLocalTime())
          + fraction(moment);
    }
    return temporal instanceof LocalDate day && isDefault(Patterns::date)
        ? day.toString()
        : format(temporal);
  }

  /**
   * An instant with its offset, as in {@code 2024-03-31T07:45:23.250+02:00}, or in a set format.
   */
  public static String withOffset(ZonedDateTime instant) {
    return isDefault(Patterns::datetime)
        ? exact(instant.toLocalDateTime()).replace(' ', 'T') + instant.getOffset().getId()
        : exact(instant);
  }

  private static boolean isDefault(Function<Patterns, DatePattern> kind) {
    return areDefault || kind.apply(configured).toString().equals(kind.apply(DEFAULTS).toString());
  }

  /** Nothing, or a point and three or six digits. */
  private static String fraction(Temporal clock) {
    int micros = clock.get(ChronoField.MICRO_OF_SECOND);
    return micros == 0
        ? ""
        : "." + Integer.toString(1_000_000 + micros).substring(1, micros % 1000 == 0 ? 4 : 7);
  }
}
