package dev.spar.adapters.btx;

import dev.spar.core.data.Temporals;
import dev.spar.core.data.ZoneClock;
import java.time.ZoneId;

/**
 * The zone through which wall-clock times, in microseconds, become the instants that a file stores,
 * and back.
 */
final class DatetimeZone {
  private final ZoneId zone;
  private final ZoneClock clock;
  private final long year2000;

  DatetimeZone(ZoneId zone) {
    this.zone = zone;
    clock = ZoneClock.of(zone);
    year2000 = clock.instant(Coding.YEAR_2000);
  }

  ZoneId id() {
    return zone;
  }

  /** The instant from which old dates are counted. */
  long year2000() {
    return year2000;
  }

  long wallClock(long instant) {
    return clock.wallClock(instant);
  }

  /** As {@link ZoneClock#instant}, but quick on all the days on which the clocks do not change. */
  long instant(long wallClock) {
    long guess = wallClock - offsetADayBefore(wallClock);
    return wallClock(guess) == wallClock ? guess : clock.instant(wallClock);
  }

  /** The time that the clocks skipped and that {@link #instant} moves here; else the wall clock. */
  long skippedOrWallClock(long instant) {
    long unchanged = instant + offsetADayBefore(instant);
    return instant(unchanged) == instant ? unchanged : wallClock(instant);
  }

  private long offsetADayBefore(long instant) {
    long before = instant - Temporals.DAY;
    return wallClock(before) - before;
  }
}
