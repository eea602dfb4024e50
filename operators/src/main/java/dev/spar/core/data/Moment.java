package dev.spar.core.data;

import java.time.LocalDate;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/**
 * A date or datetime as a column holds it. Kernels prefer a function's overload that takes this,
 * which costs them no trip through the calendar. As a result it has the type that the function
 * declares, or else that of the first argument.
 *
 * @param micros what the wall clock shows
 * @param clock the zone's if it is an instant; else null
 * @param offset for an instant, the microseconds by which its wall clock is ahead of UTC
 */
public record Moment(long micros, @Nullable ZoneClock clock, long offset) {
  public Moment(long micros) {
    this(micros, null, 0);
  }

  /** The microseconds from another. If either is an instant, those that really pass in its zone. */
  public long since(Moment start) {
    ZoneClock zone = start.clock != null ? start.clock : clock;
    return zone == null ? micros - start.micros : instantBy(zone) - start.instantBy(zone);
  }

  private long instantBy(ZoneClock zone) {
    return clock != null ? micros - offset : zone.instant(micros);
  }

  public long epochDay() {
    return Math.floorDiv(micros, Temporals.DAY);
  }

  public long microsOfDay() {
    return Math.floorMod(micros, Temporals.DAY);
  }

  /** As an instant if it is one, and else as a datetime. */
  public Temporal boxed() {
    return clock == null ? Temporals.datetime(micros) : Instants.of(micros - offset, clock.zone());
  }

  public LocalDate date() {
    return Temporals.date(micros);
  }
}
