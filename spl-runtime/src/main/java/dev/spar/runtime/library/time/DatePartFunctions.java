package dev.spar.runtime.library.time;

import dev.spar.core.data.Moment;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/** The parts of dates and times. The overloads serve generated loops. */
public final class DatePartFunctions {
  private DatePartFunctions() {}

  @SplFunction(form = "year(date)", doc = "The year of a date.")
  @Example(spl = "year(\"2024-03-05\")", gives = "2024")
  public static int year(Object date) {
    return dateOrPacked("year", date).getYear();
  }

  public static int year(Moment date) {
    return date.date().getYear();
  }

  @SplFunction(form = "month(date)", doc = "The month of a date, from 1 to 12.")
  @Example(spl = "month@y(\"2024-03-05\")", gives = "202403")
  public static int month(
      Object date, @Option(letter = 'y', doc = "With the year, like 202403.") boolean withYear) {
    return month(dateOrPacked("month", date), withYear);
  }

  private static int month(LocalDate date, boolean withYear) {
    return (withYear ? date.getYear() * 100 : 0) + date.getMonthValue();
  }

  public static int month(Moment date, boolean withYear) {
    return month(date.date(), withYear);
  }

  @SplFunction(form = "day(date)", doc = "The day of the month.")
  @Example(spl = "day(\"2024-03-05\")", gives = "5")
  public static int day(
      Object date,
      @Option(letter = 'w', doc = "The day of the week, from Sunday 1 to Saturday 7.")
          boolean ofWeek) {
    return day(dateOrPacked("day", date), ofWeek);
  }

  private static int day(LocalDate date, boolean ofWeek) {
    return ofWeek ? Unit.weekday(date.toEpochDay()) + 1 : date.getDayOfMonth();
  }

  public static int day(Moment date, boolean ofWeek) {
    return ofWeek ? Unit.weekday(date.epochDay()) + 1 : day(date.date(), false);
  }

  @SplFunction(form = "hour(time)", doc = "The hour of a time or datetime; 0 for a date.")
  @Example(spl = "hour(\"18:45:10\")", gives = "18")
  public static int hour(Object time) {
    return hour(Moments.moment("hour", time));
  }

  public static int hour(Moment time) {
    return (int) (time.microsOfDay() / Moments.HOUR);
  }

  @SplFunction(form = "minute(time)", doc = "The minute of a time or datetime; 0 for a date.")
  @Example(spl = "minute(\"18:45:10\")", gives = "45")
  public static int minute(Object time) {
    return minute(Moments.moment("minute", time));
  }

  public static int minute(Moment time) {
    return (int) (time.microsOfDay() / Moments.MINUTE % 60);
  }

  @SplFunction(form = "second(time)", doc = "The second of a time or datetime; 0 for a date.")
  @Example(spl = "second(\"18:45:10\")", gives = "10")
  public static int second(Object time) {
    return second(Moments.moment("second", time));
  }

  public static int second(Moment time) {
    return (int) (time.microsOfDay() / Moments.SECOND % 60);
  }

  @SplFunction(
      form = "millisecond(time)",
      doc = "The millisecond of a time or datetime; 0 for a date.")
  @Example(spl = "millisecond(datetime(1250))", gives = "250")
  public static int millisecond(Object time) {
    return Moments.time("millisecond", time).get(ChronoField.MILLI_OF_SECOND);
  }

  @SplFunction(
      form = "microsecond(time)",
      doc = "The microseconds after the second of a time or datetime; 0 for a date.")
  @Example(spl = "microsecond(time(\"09:00:00.123456\"))", gives = "123456")
  public static int microsecond(Object time) {
    return Moments.time("microsecond", time).get(ChronoField.MICRO_OF_SECOND);
  }

  @SplFunction(form = "days(date)", doc = "The number of days in a date's month.")
  @Example(spl = "days(\"2024-02-10\")", gives = "29")
  public static int days(
      Object date,
      @Option(letter = 'q', doc = "In its quarter.") boolean quarter,
      @Option(letter = 'y', doc = "In its year, which may be given as a number.") boolean year,
      @Option(letter = 'o', doc = "Instead, the date packed into a small integer.")
          boolean packed) {
    LocalDate day =
        year && date instanceof Number number
            ? Moments.lenient(number.longValue(), 1, 1)
            : Moments.date("days", date);
    if (packed) {
      return ((day.getYear() - 1970) * 12 + day.getMonthValue() - 1) * 32 + day.getDayOfMonth();
    }
    Unit unit = Unit.chosen(year, quarter, false, Unit.MONTH);
    long number = unit.numberOf(day);
    return (int) (unit.firstDay(number + 1).toEpochDay() - unit.firstDay(number).toEpochDay());
  }

  @SplFunction(form = "pdate(date)", doc = "The first day of a date's week, which is a Sunday.")
  @Example(spl = "pdate@qe(\"2024-08-20\")", gives = "date\"2024-09-30\"")
  public static LocalDate pdate(
      Object date,
      @Option(letter = 'w', doc = "Of its week.") boolean week,
      @Option(letter = 'm', doc = "Of its month.") boolean month,
      @Option(letter = 'q', doc = "Of its quarter.") boolean quarter,
      @Option(letter = 'y', doc = "Of its year.") boolean year,
      @Option(letter = 'e', doc = "With one of those, the last day.") boolean last) {
    return pdate(Moments.moment("pdate", date), week, month, quarter, year, last);
  }

  public static LocalDate pdate(
      Moment date, boolean week, boolean month, boolean quarter, boolean year, boolean last) {
    Unit unit = Unit.chosen(year, quarter, month, Unit.WEEK);
    long number = unit.numberOf(date.date());
    return last && (week || unit != Unit.WEEK)
        ? unit.firstDay(number + 1).minusDays(1)
        : unit.firstDay(number);
  }

  @SplFunction(
      form = "deq(first, second)",
      doc = "Whether two dates lie in the same day. Two nulls do.")
  @Example(spl = "deq@m(\"2024-01-05\",\"2024-01-31\")", gives = "true")
  public static boolean deq(
      @Nullable Object first,
      @Nullable Object second,
      @Option(letter = 'y', doc = "In the same year.") boolean year,
      @Option(letter = 'q', doc = "In the same quarter.") boolean quarter,
      @Option(letter = 'm', doc = "In the same month.") boolean month,
      @Option(letter = 't', doc = "In the same third of a month.") boolean third,
      @Option(letter = 'w', doc = "In the same week.") boolean week) {
    if (first == null || second == null) {
      return first == null && second == null;
    }
    Unit unit = Unit.chosen(year, quarter, month, third ? Unit.THIRD : week ? Unit.WEEK : Unit.DAY);
    return unit.numberOf(Moments.date("deq", first)) == unit.numberOf(Moments.date("deq", second));
  }

  private static LocalDate dateOrPacked(String function, Object date) {
    if (!(date instanceof Number packed)) {
      return Moments.date(function, date);
    }
    if (packed.longValue() != packed.intValue()) {
      throw Misuse.wrongType(function, "a date", date).hint("Convert milliseconds with date().");
    }
    return DateFunctions.dateUnpacked(packed.longValue());
  }
}
