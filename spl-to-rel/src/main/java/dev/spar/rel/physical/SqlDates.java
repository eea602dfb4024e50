package dev.spar.rel.physical;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Moment;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import org.apache.calcite.avatica.util.DateTimeUtils;

/**
 * SQL's arithmetic on dates and times, where SPL has no such function. An interval is a number of
 * microseconds. The overloads serve generated loops.
 */
public final class SqlDates {
  private static final int CHECKED_EVERY = 1 << 16;

  private SqlDates() {}

  @SplFunction(
      form = "plusDays(start, micros)",
      doc = "A date or datetime moved on the wall clock.")
  public static Object plusDays(Object start, long micros) {
    long moved = moved(Temporals.micros(start), micros);
    return start instanceof LocalDate && micros % Temporals.DAY != 0
        ? Temporals.datetime(moved)
        : Temporals.like(start, moved);
  }

  public static Moment plusDays(Moment start, long micros) {
    if (micros % Temporals.DAY != 0) {
      throw new ArithmeticException("a date may gain a time of day");
    }
    return new Moment(moved(start.micros(), micros));
  }

  @SplFunction(
      form = "plusTime(start, micros)",
      doc = "A time or datetime moved by the time that really passes.")
  public static Object plusTime(Object start, long micros) {
    return start instanceof ZonedDateTime instant
        ? Instants.of(moved(Instants.micros(instant), micros), instant.getZone())
        : Temporals.of(
            start instanceof LocalTime ? Type.TIME : Type.DATETIME,
            moved(Temporals.micros(start), micros));
  }

  public static LocalDateTime plusTime(LocalDateTime start, long micros) {
    return Temporals.datetime(moved(Temporals.micros(start), micros));
  }

  public static Instant plusTime(Instant start, long micros) {
    return Instants.unzoned(moved(Instants.micros(start), micros));
  }

  private static long moved(long start, long micros) {
    return Temporals.plusDays(start + micros % Temporals.DAY, micros / Temporals.DAY);
  }

  @SplFunction(
      form = "span(onClock, from, to)",
      doc = "The microseconds between two times, on the wall clock or as they really pass.")
  public static long span(boolean onClock, Object from, Object to) {
    return span(onClock, moment(from), moment(to));
  }

  public static long span(boolean onClock, Moment from, Moment to) {
    return onClock ? to.micros() - from.micros() : to.since(from);
  }

  @SplFunction(
      form = "wholeMonths(from, to)",
      doc = "The months that have been completed between two dates.")
  public static long wholeMonths(Object from, Object to) {
    long start = Temporals.toMillis(moment(from).micros());
    long end = Temporals.toMillis(moment(to).micros());
    return end >= start
        ? DateTimeUtils.subtractMonths(end, start)
        : -DateTimeUtils.subtractMonths(start, end);
  }

  @SplFunction(
      form = "epoch(time)",
      doc = "The seconds since 1970, taking a wall-clock time to be in UTC.")
  public static double epoch(Object time) {
    return epoch(moment(time));
  }

  public static double epoch(Moment time) {
    return (time.micros() - time.offset()) / (double) Temporals.SECOND;
  }

  @SplFunction(form = "ofEpoch(seconds)", doc = "The instant so many seconds after 1970.")
  public static ZonedDateTime ofEpoch(double seconds, Context context) {
    return Instants.of(moved(0, SqlCasts.toLong(seconds * Temporals.SECOND)), context.job().zone());
  }

  @SplFunction(form = "makeDate(year, month, day)", doc = "A date, whose parts must be in range.")
  public static LocalDate makeDate(int year, int month, int day) {
    return LocalDate.of(year, month, day);
  }

  @SplFunction(form = "isInstant(time)", doc = "Whether a datetime is an instant.")
  public static boolean isInstant(Object time) {
    return time instanceof ZonedDateTime;
  }

  @SplFunction(
      form = "dateSeries(unit, first, last, step)",
      doc = "The dates or datetimes from one to another.")
  public static Seq dateSeries(
      ChronoUnit unit, Object first, Object last, long step, Context context) {
    if (step == 0) {
      throw SplException.badArgument("the step of generate_series cannot be 0");
    }
    ColumnBuilder values = new ColumnBuilder();
    Object next = unit == ChronoUnit.MICROS ? plusTime(first, 0) : first;
    while (Long.signum(span(false, next, last)) != -Long.signum(step)) {
      values.add(next);
      if (values.size() % CHECKED_EVERY == 0) {
        context.job().checkCancelled();
        context.job().memory().requireRoomFor((long) Long.BYTES * values.size());
      }
      next =
          unit == ChronoUnit.MONTHS
              ? ((Temporal) next).plus(step, unit)
              : unit == ChronoUnit.DAYS ? plusDays(next, step) : plusTime(next, step);
    }
    return new Seq(values.build());
  }

  private static Moment moment(Object time) {
    if (!Type.of(time).isTemporal()) {
      throw SplException.typeMismatch("a date or time is needed, not " + Values.describe(time));
    }
    return time instanceof ZonedDateTime instant
        ? new Moment(
            Temporals.micros(time),
            ZoneClock.of(instant.getZone()),
            instant.getOffset().getTotalSeconds() * Temporals.SECOND)
        : new Moment(Temporals.micros(time));
  }
}
