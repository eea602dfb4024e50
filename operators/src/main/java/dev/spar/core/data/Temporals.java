package dev.spar.core.data;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Dates, times and datetimes as wall-clock microseconds since 1970, and back. */
public final class Temporals {
  public static final long MILLISECOND = 1000;
  public static final long SECOND = 1000 * MILLISECOND;
  public static final long DAY = 86_400 * SECOND;
  private static final long NANOS_A_MICRO = 1000;

  /** A word has room for any day this far from 1970, and for the span between two such days. */
  public static final long FARTHEST_DAY = 50_000_000;

  /** The days from 1970 to 2059 that have been boxed, since the calendar is slow to count. */
  private static final @Nullable LocalDate[] DATES = new LocalDate[1 << 15];

  private Temporals() {}

  /**
   * A date counts as its midnight, a time lies on 1970-01-01, and an instant goes by its wall
   * clock.
   */
  public static long micros(Object temporal) {
    if (temporal instanceof LocalDate date) {
      return midnight(date.toEpochDay());
    }
    if (temporal instanceof LocalDateTime moment) {
      return micros(moment.toLocalDate()) + moment.toLocalTime().toNanoOfDay() / NANOS_A_MICRO;
    }
    if (temporal instanceof ZonedDateTime instant) {
      return micros(instant.toLocalDateTime());
    }
    return ((LocalTime) temporal).toNanoOfDay() / NANOS_A_MICRO;
  }

  /** The start of a day, counted from 1970. */
  public static long midnight(long epochDay) {
    if (epochDay > FARTHEST_DAY || epochDay < -FARTHEST_DAY) {
      throw beyondTheCalendar();
    }
    return epochDay * DAY;
  }

  public static long plusDays(long micros, long days) {
    long moved = micros + midnight(days);
    midnight(moved / DAY);
    return moved;
  }

  /** Other systems count in milliseconds. */
  public static long ofMillis(long millis) {
    return midnight(Math.floorDiv(millis, DAY / MILLISECOND))
        + Math.floorMod(millis, DAY / MILLISECOND) * MILLISECOND;
  }

  public static long toMillis(long micros) {
    return Math.floorDiv(micros, MILLISECOND);
  }

  public static SplException beyondTheCalendar() {
    return new SplException(ErrorCode.OUT_OF_RANGE, "the date lies beyond the calendar");
  }

  /** A value of the model's type. An instant keeps its zone, and its offset where it can. */
  public static Object like(Object model, long micros) {
    return model instanceof ZonedDateTime instant
        ? ZonedDateTime.ofLocal(datetime(micros), instant.getZone(), instant.getOffset())
        : of(Type.of(model), micros);
  }

  /** Given {@link Type#INSTANT}, it is a wall-clock datetime, since there is no zone. */
  public static Object of(Type type, long micros) {
    if (type == Type.DATE) {
      return date(micros);
    }
    return type == Type.TIME ? time(micros) : datetime(micros);
  }

  public static LocalDate date(long micros) {
    long day = Math.floorDiv(micros, DAY);
    if (day < 0 || day >= DATES.length) {
      return LocalDate.ofEpochDay(day);
    }
    LocalDate date = DATES[(int) day];
    if (date == null) {
      date = LocalDate.ofEpochDay(day);
      DATES[(int) day] = date; // Threads that race write equal values.
    }
    return date;
  }

  public static LocalTime time(long micros) {
    return LocalTime.ofNanoOfDay(Math.floorMod(micros, DAY) * NANOS_A_MICRO);
  }

  public static LocalDateTime datetime(long micros) {
    return LocalDateTime.of(date(micros), time(micros));
  }
}
