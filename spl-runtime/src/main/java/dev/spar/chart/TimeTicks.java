package dev.spar.chart;

import java.text.SimpleDateFormat;
import java.util.Locale;
import java.util.TimeZone;
import org.jfree.chart.axis.DateTickUnit;
import org.jfree.chart.axis.DateTickUnitType;
import org.jfree.chart.axis.TickUnits;

/** The steps of a time axis. Unlike the library's own, their labels name the year or the day. */
final class TimeTicks {
  private TimeTicks() {}

  static TickUnits of(boolean wholeDays) {
    TickUnits units = new TickUnits();
    if (!wholeDays) {
      add(units, DateTickUnitType.MILLISECOND, "HH:mm:ss.SSS", 1, 10, 50, 100, 250, 500);
      add(units, DateTickUnitType.SECOND, "HH:mm:ss", 1, 5, 10, 30);
      add(units, DateTickUnitType.MINUTE, "HH:mm", 1, 2, 5, 10, 15, 30);
      add(units, DateTickUnitType.HOUR, "MM-dd HH:mm", 1, 2, 4, 6, 12);
    }
    add(units, DateTickUnitType.DAY, "yyyy-MM-dd", 1, 2, 3, 7, 14);
    add(units, DateTickUnitType.MONTH, "yyyy-MM", 1, 2, 3, 6);
    add(units, DateTickUnitType.YEAR, "yyyy", 1, 2, 5, 10, 25, 50, 100, 1000);
    return units;
  }

  private static void add(TickUnits units, DateTickUnitType type, String pattern, int... steps) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ROOT);
    format.setTimeZone(TimeZone.getTimeZone("UTC"));
    for (int step : steps) {
      units.add(new DateTickUnit(type, step, format));
    }
  }
}
