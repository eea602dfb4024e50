package dev.spar.runtime.library.time;

import dev.spar.core.data.Instants;
import dev.spar.core.data.Temporals;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Moving between instants and the wall clocks of time zones. */
public final class ZoneFunctions {
  private ZoneFunctions() {}

  @SplFunction(
      form = "instant(datetime, zone)",
      doc =
          "The instant at which the clocks of a zone, by default the job's, show a datetime. A time that they show twice is the earlier, and one that they skip moves on by the gap. An instant is unchanged.")
  @Example(spl = "long(instant(\"1970-01-01 09:00:01\",\"Asia/Tokyo\"))", gives = "1000")
  public static ZonedDateTime instant(Object datetime, @Nullable String zone, Context context) {
    ZonedDateTime there =
        instantOf(Moments.temporal("instant", datetime), named("instant", zone, context));
    return there.withZoneSameInstant(context.job().zone());
  }

  @SplFunction(
      form = "wallclock(instant, zone)",
      doc =
          "The datetime that the clocks of a zone, by default the job's, show at an instant. Any other datetime is taken to be in the job's zone.")
  @Example(
      spl = "wallclock(datetime(\"2024-07-01T12:00:00Z\"),\"America/New_York\")",
      gives = "datetime\"2024-07-01 08:00:00\"")
  public static LocalDateTime wallclock(Object instant, @Nullable String zone, Context context) {
    Object value = Moments.temporal("wallclock", instant);
    ZoneId target = named("wallclock", zone, context);
    return target.equals(context.job().zone())
        ? Temporals.datetime(Temporals.micros(value))
        : instantOf(value, context.job().zone()).withZoneSameInstant(target).toLocalDateTime();
  }

  /** An instant itself, or the one at which a zone's clocks show a date, time or datetime. */
  public static ZonedDateTime instantOf(Object temporal, ZoneId zone) {
    return temporal instanceof ZonedDateTime instant
        ? instant
        : Temporals.datetime(Temporals.micros(temporal)).atZone(zone);
  }

  /** The instant that lies some milliseconds after 1970 UTC, in the job's zone. */
  static ZonedDateTime ofEpochMillis(long millis, Context context) {
    return Instants.of(Moments.checked(Temporals.ofMillis(millis)), context.job().zone());
  }

  /** It has whole milliseconds, as in esProc, so that a {@code .btx} file can hold it. */
  static ZonedDateTime now(Context context) {
    return ofEpochMillis(System.currentTimeMillis(), context);
  }

  private static ZoneId named(String function, @Nullable String zone, Context context) {
    try {
      return zone == null ? context.job().zone() : ZoneId.of(zone);
    } catch (DateTimeException unknown) {
      throw Misuse.wrongValue(function, "a time zone", zone)
          .hint("Name one such as Europe/Berlin or UTC, or give an offset such as +05:30.");
    }
  }
}
