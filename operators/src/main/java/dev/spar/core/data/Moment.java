package dev.spar.core.data;

import java.time.LocalDate;

/**
 * A date or datetime as a column holds it. Kernels prefer a function's overload that takes this,
 * which costs them no trip through the calendar. As a result it has the type that the function
 * declares, or else that of the first argument.
 */
public record Moment(long micros) {
  public long epochDay() {
    return Math.floorDiv(micros, Temporals.DAY);
  }

  public long microsOfDay() {
    return Math.floorMod(micros, Temporals.DAY);
  }

  public LocalDate date() {
    return Temporals.date(micros);
  }
}
