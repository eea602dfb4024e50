package dev.spar.core.data;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** Dates, times and datetimes as wall-clock milliseconds since 1970, and back. */
public final class Temporals {
  public static final long DAY = 86_400_000L;
  private static final long NANOS_A_MILLI = 1_000_000L;

  private Temporals() {}

  /** A date counts as its midnight, and a time lies on 1970-01-01. */
  public static long millis(Object temporal) {
    if (temporal instanceof LocalDate date) {
      return date.toEpochDay() * DAY;
    }
    if (temporal instanceof LocalDateTime moment) {
      return millis(moment.toLocalDate()) + moment.toLocalTime().toNanoOfDay() / NANOS_A_MILLI;
    }
    return ((LocalTime) temporal).toNanoOfDay() / NANOS_A_MILLI;
  }

  public static Object of(Type type, long millis) {
    if (type == Type.DATE) {
      return date(millis);
    }
    return type == Type.TIME ? time(millis) : datetime(millis);
  }

  public static LocalDate date(long millis) {
    return LocalDate.ofEpochDay(Math.floorDiv(millis, DAY));
  }

  public static LocalTime time(long millis) {
    return LocalTime.ofNanoOfDay(Math.floorMod(millis, DAY) * NANOS_A_MILLI);
  }

  public static LocalDateTime datetime(long millis) {
    return LocalDateTime.of(date(millis), time(millis));
  }
}
