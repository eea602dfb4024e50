package dev.spar.core.data;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/**
 * Instants as microseconds since 1970 UTC, and back. {@link Temporals#micros} gives the wall clock
 * of one instead.
 */
public final class Instants {
  private static final long NANOS_A_MICRO = 1000;

  private Instants() {}

  public static long micros(ZonedDateTime instant) {
    return micros(instant.toEpochSecond(), instant.getNano());
  }

  public static long micros(Instant instant) {
    return micros(instant.getEpochSecond(), instant.getNano());
  }

  private static long micros(long seconds, int nanos) {
    if (Math.abs(seconds) >= Long.MAX_VALUE / Temporals.SECOND) {
      throw Temporals.beyondTheCalendar();
    }
    return seconds * Temporals.SECOND + nanos / NANOS_A_MICRO;
  }

  public static ZonedDateTime of(long micros, ZoneId zone) {
    return ZonedDateTime.ofInstant(unzoned(micros), zone);
  }

  /** A value of another system, without its nanoseconds. */
  public static ZonedDateTime of(Instant instant, ZoneId zone) {
    return of(micros(instant), zone);
  }

  public static Instant unzoned(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, Temporals.SECOND),
        Math.floorMod(micros, Temporals.SECOND) * NANOS_A_MICRO);
  }
}
