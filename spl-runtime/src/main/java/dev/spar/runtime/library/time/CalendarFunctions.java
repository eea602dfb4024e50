package dev.spar.runtime.library.time;

import dev.spar.core.data.Moment;
import dev.spar.core.data.Temporals;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import java.time.temporal.IsoFields;
import java.util.Locale;

/** ISO weeks, and the starts of units of time. The overloads serve generated loops. */
public final class CalendarFunctions {
  private CalendarFunctions() {}

  @SplFunction(
      form = "isoweek(date)",
      doc = "The number of a date's ISO week. Weeks begin on Mondays, and the first has January 4.")
  @Example(spl = "isoweek(date(\"2021-01-03\"))", gives = "53")
  public static int isoweek(Object date) {
    return isoweek(Moments.moment("isoweek", date));
  }

  public static int isoweek(Moment date) {
    return date.date().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
  }

  @SplFunction(form = "isoyear(date)", doc = "The year that a date's ISO week belongs to.")
  @Example(spl = "isoyear(date(\"2021-01-03\"))", gives = "2020")
  public static int isoyear(Object date) {
    return isoyear(Moments.moment("isoyear", date));
  }

  public static int isoyear(Moment date) {
    return date.date().get(IsoFields.WEEK_BASED_YEAR);
  }

  @SplFunction(
      form = "datetrunc(date, unit)",
      doc =
          "The start of the year, quarter, month, ISO week, day, hour, minute, second or millisecond that a date or time lies in. It keeps its type.")
  @Example(spl = "datetrunc(date(\"2024-03-03\"),\"week\")", gives = "date\"2024-02-26\"")
  public static Object datetrunc(Object date, String unit) {
    Object value = Moments.temporal("datetrunc", date);
    return Temporals.like(value, start(unit, Temporals.micros(value)));
  }

  public static Moment datetrunc(Moment date, String unit) {
    return new Moment(start(unit, date.micros()));
  }

  private static long start(String unit, long micros) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "year", "years" -> start(Unit.YEAR, micros);
      case "quarter", "quarters" -> start(Unit.QUARTER, micros);
      case "month", "months" -> start(Unit.MONTH, micros);
      case "week", "weeks" -> start(Unit.WEEK, micros - Temporals.DAY) + Temporals.DAY;
      case "day", "days" -> Moments.cut(micros, Temporals.DAY);
      case "hour", "hours" -> Moments.cut(micros, Moments.HOUR);
      case "minute", "minutes" -> Moments.cut(micros, Moments.MINUTE);
      case "second", "seconds" -> Moments.cut(micros, Moments.SECOND);
      case "millisecond", "milliseconds" -> Moments.cut(micros, Temporals.MILLISECOND);
      case "microsecond", "microseconds" -> micros;
      default -> throw Misuse.wrongValue("datetrunc", "a unit from year to microsecond", unit);
    };
  }

  private static long start(Unit unit, long micros) {
    return Temporals.micros(unit.firstDay(unit.numberOf(Temporals.date(micros))));
  }
}
