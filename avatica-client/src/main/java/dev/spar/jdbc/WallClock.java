package dev.spar.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * SPL's dates and times have no zone, unless they are instants. JDBC's all are, so they are made to
 * read the same on the clock of the caller's calendar, or else of the caller's own zone.
 */
public final class WallClock {
  public static final long MILLISECOND = 1000;
  static final long SECOND = 1000 * MILLISECOND;
  public static final long DAY = 86_400_000 * MILLISECOND;
  private static final int NANOS_A_MICRO = 1000;
  private static final int NANOS_A_MILLI = 1_000_000;

  /** JDBC's classes count earlier days by the Julian calendar. */
  private static final long GREGORIAN = LocalDate.of(1583, 1, 1).toEpochDay() * DAY;

  private WallClock() {}

  public static LocalDate date(long micros) {
    return LocalDate.ofEpochDay(Math.floorDiv(micros, DAY));
  }

  public static LocalTime time(long micros) {
    return LocalTime.ofNanoOfDay(Math.floorMod(micros, DAY) * NANOS_A_MICRO);
  }

  public static LocalDateTime datetime(long micros) {
    return LocalDateTime.of(date(micros), time(micros));
  }

  static long micros(LocalDateTime moment) {
    return Math.multiplyExact(moment.toLocalDate().toEpochDay(), DAY)
        + moment.toLocalTime().toNanoOfDay() / NANOS_A_MICRO;
  }

  /** What the clock shows at an instant: a date, a time or both, as its class says. */
  static Object of(java.util.Date instant, @Nullable Calendar calendar) {
    Calendar clock =
        new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
    clock.setTimeInMillis(instant.getTime());
    LocalDate date =
        LocalDate.of(
            clock.get(Calendar.YEAR),
            clock.get(Calendar.MONTH) + 1,
            clock.get(Calendar.DAY_OF_MONTH));
    LocalTime time =
        LocalTime.of(
            clock.get(Calendar.HOUR_OF_DAY),
            clock.get(Calendar.MINUTE),
            clock.get(Calendar.SECOND),
            instant instanceof Timestamp exact
                ? exact.getNanos()
                : clock.get(Calendar.MILLISECOND) * NANOS_A_MILLI);
    return instant instanceof Date ? date : instant instanceof Time ? time : date.atTime(time);
  }

  /** A timestamp of some milliseconds since 1970 UTC, with all the microseconds of its second. */
  static Timestamp timestamp(long millis, long micros) {
    Timestamp timestamp = new Timestamp(millis);
    timestamp.setNanos((int) Math.floorMod(micros, SECOND) * NANOS_A_MICRO);
    return timestamp;
  }

  /** The instant, in milliseconds, at which the clock shows a moment. */
  static long instant(long micros, TimeZone zone) {
    long millis = Math.floorDiv(micros, MILLISECOND);
    int offset = zone.getOffset(millis - zone.getRawOffset());
    return micros > GREGORIAN && zone.getOffset(millis - offset) == offset
        ? millis - offset
        : instant(datetime(micros), zone);
  }

  private static long instant(LocalDateTime moment, TimeZone zone) {
    Calendar clock = new GregorianCalendar(zone);
    clock.set(
        moment.getYear(),
        moment.getMonthValue() - 1,
        moment.getDayOfMonth(),
        moment.getHour(),
        moment.getMinute(),
        moment.getSecond());
    clock.set(Calendar.MILLISECOND, moment.get(ChronoField.MILLI_OF_SECOND));
    return clock.getTimeInMillis();
  }
}
