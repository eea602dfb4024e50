package dev.spar.adapters.excel;

import dev.spar.core.data.Temporals;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.time.LocalDate;

/** Converts between dates and the numbers of days by which Excel counts them. */
public final class Serials {
  private Serials() {}

  /** A date for an integer; for any other number a datetime or, below 1, a time. */
  public static Object temporal(Number serial) {
    double days = serial.doubleValue();
    NumberStyle style =
        serial instanceof Integer || serial instanceof Long
            ? NumberStyle.DATE
            : days < 1 ? NumberStyle.TIME : NumberStyle.DATETIME;
    if (!style.isTemporal(days, false)) {
      throw SplException.badArgument("Excel has no date for " + Values.describe(serial));
    }
    return Temporals.of(style.shows(), style.word(days, false));
  }

  /** An integer for a date; a float for a time or datetime. */
  public static Object number(Object temporal) {
    double days = NumberStyle.days(temporal, false);
    if (Double.isNaN(days)) {
      throw SplException.badArgument("Excel has no number for " + Values.describe(temporal));
    }
    return temporal instanceof LocalDate ? (Object) (int) days : (Object) days;
  }
}
