package dev.spar.runtime.library.time;

import dev.spar.core.data.Temporals;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneRules;

/** The local time zone, which links wall-clock values with instants. */
public final class Zone {
  private static final ZoneId LOCAL = ZoneId.systemDefault();
  private static final ZoneRules RULES = LOCAL.getRules();

  private Zone() {}

  /** The wall-clock milliseconds at an instant given in milliseconds since 1970 UTC. */
  static long wallClock(long instant) {
    long micros = Moments.checked(Temporals.ofMillis(instant));
    return micros
        + RULES.getOffset(Instant.ofEpochMilli(instant)).getTotalSeconds() * Moments.SECOND;
  }

  static long now() {
    return wallClock(System.currentTimeMillis());
  }

  /** The milliseconds since 1970 UTC of a date, time or datetime. */
  public static long instant(Object temporal) {
    return attach(temporal).toInstant().toEpochMilli();
  }

  public static ZonedDateTime attach(Object temporal) {
    return Temporals.datetime(Temporals.micros(temporal)).atZone(LOCAL);
  }
}
