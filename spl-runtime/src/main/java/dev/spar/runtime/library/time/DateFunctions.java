package dev.spar.runtime.library.time;

import dev.spar.core.data.Instants;
import dev.spar.core.data.Moment;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.DatePattern;
import dev.spar.core.value.Formats;
import dev.spar.core.value.IsoDatePattern;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Making dates, times and datetimes. */
public final class DateFunctions {
  private DateFunctions() {}

  @SplFunction(
      form = "date(value)",
      doc =
          "The day of a datetime, of a text in the date format or an ISO form, or of milliseconds since 1970 UTC. Null if the text does not parse.")
  @Example(spl = "date(\"2024-03-05\")", gives = "date\"2024-03-05\"")
  public static @Nullable LocalDate date(Object value, Context context) {
    if (value instanceof Number millis) {
      return date(millis.longValue(), context);
    }
    Object read = value instanceof String text ? read(text, Formats.date(), context) : value;
    return read == null ? null : Moments.date("date", read);
  }

  public static LocalDate date(long value, Context context) {
    long instant = Moments.checked(Temporals.ofMillis(value));
    return Temporals.date(ZoneClock.of(context.job().zone()).wallClock(instant));
  }

  public static Moment date(Moment value, Context context) {
    return new Moment(value.epochDay() * Temporals.DAY);
  }

  @SplFunction(
      form = "date(value, pattern:language)",
      doc =
          "The date that a text spells by a pattern, or null. Given two numbers, a day of a month such as 202403.")
  @Example(spl = "date(\"5 Mar 2024\",\"d MMM yyyy\")", gives = "date\"2024-03-05\"")
  @Example(spl = "date(202403,5)", gives = "date\"2024-03-05\"")
  public static @Nullable LocalDate date(
      Object value, Object pattern, @Nullable String language, Context context) {
    if (value instanceof Number month && pattern instanceof Number day) {
      return dayOfMonth(month.longValue(), day.longValue());
    }
    Object read = read("date", value, pattern, language, context);
    return read == null ? null : Moments.date("date", read);
  }

  @SplFunction(
      form = "date(year, month, day)",
      doc = "The date with these parts. Parts out of range roll over.")
  @Example(spl = "date(2024,13,1)", gives = "date\"2025-01-01\"")
  public static LocalDate date(long year, long month, long day) {
    return Moments.lenient(year, month, day);
  }

  @SplFunction(
      form = "date(packed)",
      doc = "The date that days@o packed into a number.",
      when = "o")
  @Example(spl = "date@o(20805)", gives = "date\"2024-03-05\"")
  public static LocalDate dateUnpacked(long packed) {
    return Moments.lenient(1970, (packed >> 5) + 1, packed & 31);
  }

  @SplFunction(
      form = "time(value)",
      doc =
          "The time of day of a datetime, of a text in the time format, or of milliseconds since 1970 UTC. Null if the text does not parse.")
  @Example(spl = "time(\"9:05:30\")", gives = "time\"09:05:30\"")
  public static @Nullable LocalTime time(
      Object value,
      @Option(letter = 'm', doc = "Cut to the minute.") boolean minutes,
      @Option(letter = 's', doc = "Cut to the second.") boolean seconds,
      Context context) {
    if (value instanceof String text) {
      LocalTime exact = Formats.areDefault() ? IsoDatePattern.parseTime(text.strip()) : null;
      long micros = exact != null ? DatePattern.NONE : Formats.time().parse(text);
      return micros == DatePattern.NONE ? exact : Temporals.time(micros);
    }
    long micros =
        Moments.micros(
            "time",
            value instanceof Number millis
                ? ZoneFunctions.ofEpochMillis(millis.longValue(), context)
                : value);
    return Temporals.time(cut(micros, minutes, seconds, 1));
  }

  public static Moment time(Moment value, boolean minutes, boolean seconds, Context context) {
    return new Moment(cut(value.microsOfDay(), minutes, seconds, 1));
  }

  @SplFunction(
      form = "time(value, pattern:language)",
      doc = "The time that a text spells by a pattern, or null.")
  @Example(spl = "time(\"02:30 PM\",\"hh:mm a\")", gives = "time\"14:30:00\"")
  public static @Nullable LocalTime time(
      Object value, String pattern, @Nullable String language, Context context) {
    Object read = read("time", value, pattern, language, context);
    return read == null ? null : Moments.time("time", read);
  }

  @SplFunction(
      form = "time(hour, minute, second)",
      doc = "The time with these parts. Parts out of range roll over.")
  @Example(spl = "time(0,90,0)", gives = "time\"01:30:00\"")
  public static LocalTime time(long hour, long minute, long second) {
    return Temporals.time(after(0, hour, minute, second));
  }

  @SplFunction(
      form = "datetime(value)",
      doc =
          "The datetime of a text in the datetime format or an ISO form (or null), or of milliseconds since 1970 UTC. Milliseconds, an offset or Z make an instant. A date or datetime is cut to midnight.")
  @Example(spl = "datetime(\"2024-03-05 14:25:36\")", gives = "datetime\"2024-03-05 14:25:36\"")
  public static @Nullable Temporal datetime(
      Object value,
      @Option(letter = 'm', doc = "Cut a datetime to the minute instead.") boolean minutes,
      @Option(letter = 's', doc = "Cut a datetime to the second instead.") boolean seconds,
      Context context) {
    if (value instanceof String text) {
      return asDatetime(read(text, Formats.datetime(), context));
    } else if (value instanceof Number millis) {
      return ZoneFunctions.ofEpochMillis(millis.longValue(), context);
    } else if (value instanceof ZonedDateTime instant) {
      return minutes || seconds
          ? cut(instant, minutes)
          : instant.toLocalDate().atStartOfDay(instant.getZone());
    }
    return datetime(
        Temporals.datetime(Moments.micros("datetime", value)), minutes, seconds, context);
  }

  public static Instant datetime(long value, boolean minutes, boolean seconds, Context context) {
    return Instants.unzoned(Moments.checked(Temporals.ofMillis(value)));
  }

  public static Instant datetime(Instant value, boolean minutes, boolean seconds, Context context) {
    ZoneClock clock = ZoneClock.of(context.job().zone());
    long instant = Instants.micros(value);
    long cut = cut(clock.wallClock(instant), minutes, seconds, Temporals.DAY);
    return Instants.unzoned(
        minutes || seconds ? clock.instantLike(instant, cut) : clock.instant(cut));
  }

  public static LocalDateTime datetime(
      LocalDateTime value, boolean minutes, boolean seconds, Context context) {
    long ofDay = cut(Temporals.micros(value.toLocalTime()), minutes, seconds, Temporals.DAY);
    return value.toLocalDate().atTime(Temporals.time(ofDay));
  }

  @SplFunction(
      form = "datetime(value, pattern:language)",
      doc =
          "The datetime that a text spells by a pattern, or null. A zone or offset in it makes an instant, and SSSSSS are microseconds. Given a date and a time, the two together.")
  @Example(
      spl = "datetime(\"05/03/2024 14:25\",\"dd/MM/yyyy HH:mm\")",
      gives = "datetime\"2024-03-05 14:25:00\"")
  @Example(spl = "datetime(date(2024,3,5),time(9,0,0))", gives = "datetime\"2024-03-05 09:00:00\"")
  public static @Nullable Temporal datetime(
      Object value, Object pattern, @Nullable String language, Context context) {
    if (Type.of(pattern).isTemporal()) {
      return Moments.date("datetime", value).atTime(Moments.time("datetime", pattern).withNano(0));
    }
    return asDatetime(read("datetime", value, pattern, language, context));
  }

  @SplFunction(
      form = "datetime(month, day, hour, minute, second)",
      doc = "The datetime with these parts, where the month is like 202403.")
  @Example(spl = "datetime(202403,5,9,0,0)", gives = "datetime\"2024-03-05 09:00:00\"")
  public static LocalDateTime datetime(long month, long day, long hour, long minute, long second) {
    return Temporals.datetime(
        after(Temporals.micros(dayOfMonth(month, day)), hour, minute, second));
  }

  @SplFunction(
      form = "datetime(year, month, day, hour, minute, second)",
      doc = "The datetime with these parts. Parts out of range roll over.")
  @Example(spl = "datetime(2024,3,5,24,0,0)", gives = "datetime\"2024-03-06 00:00:00\"")
  public static LocalDateTime datetime(
      long year, long month, long day, long hour, long minute, long second) {
    return Temporals.datetime(
        after(Temporals.micros(date(year, month, day)), hour, minute, second));
  }

  @SplFunction(form = "now()", doc = "The present instant, to the millisecond.", pure = false)
  @Example(spl = "now()>date(2020,1,1)", gives = "true")
  public static Object now(
      @Option(letter = 'd', doc = "Only the date.") boolean date,
      @Option(letter = 't', doc = "Only the time.") boolean time,
      @Option(letter = 'm', doc = "Cut to the minute.") boolean minutes,
      @Option(letter = 's', doc = "Cut to the second.") boolean seconds,
      Context context) {
    ZonedDateTime now = ZoneFunctions.now(context);
    now = minutes || seconds ? cut(now, minutes) : now;
    return date ? now.toLocalDate() : time ? now.toLocalTime() : now;
  }

  private static LocalDate dayOfMonth(long month, long day) {
    if (month < 10_000) {
      throw Misuse.wrongValue("a date", "a year and month such as 202403", month);
    }
    return Moments.lenient(month / 100, month % 100, day);
  }

  private static long after(long midnight, long hours, long minutes, long seconds) {
    long micros = Moments.plus(midnight, hours, Moments.HOUR);
    return Moments.plus(Moments.plus(micros, minutes, Moments.MINUTE), seconds, Moments.SECOND);
  }

  private static long cut(long micros, boolean minutes, boolean seconds, long otherwise) {
    return Moments.cut(micros, minutes ? Moments.MINUTE : seconds ? Moments.SECOND : otherwise);
  }

  private static ZonedDateTime cut(ZonedDateTime instant, boolean minutes) {
    return instant.truncatedTo(minutes ? ChronoUnit.MINUTES : ChronoUnit.SECONDS);
  }

  private static @Nullable Temporal asDatetime(@Nullable Object read) {
    return read == null || read instanceof ZonedDateTime || read instanceof LocalDateTime
        ? (Temporal) read
        : Temporals.datetime(Temporals.micros(read));
  }

  /**
   * A format that was set wins over the ISO forms, and they over a format that leaves text over.
   */
  private static @Nullable Object read(String text, DatePattern format, Context context) {
    ZoneId zone = context.job().zone();
    Object read = Formats.areDefault() ? null : format.read(text, true, zone);
    read = read != null ? read : IsoDatePattern.parse(text.strip(), zone);
    long micros = read != null ? DatePattern.NONE : format.parse(text);
    return micros == DatePattern.NONE ? read : Temporals.datetime(micros);
  }

  /** Reading a file may have typed the value before the script gets to convert it. */
  private static @Nullable Object read(
      String function, Object value, Object pattern, @Nullable String language, Context context) {
    if (!(pattern instanceof String letters)) {
      throw Misuse.wrongType(function, "a pattern", pattern);
    }
    DatePattern spelling = DatePattern.of(letters, language);
    if (value instanceof String text) {
      return spelling.read(text, false, context.job().zone());
    } else if (!Type.of(value).isTemporal()) {
      throw Misuse.wrongType(function, "text to read by the pattern", value)
          .hint("Convert a number with string() first.");
    }
    return value;
  }
}
