package dev.spar.chart;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a chart shows.
 *
 * @param x the values along the bottom
 * @param series numbers, one for each of those; anything else is a gap
 * @param spelling gives a value's label
 */
public record ChartData(Variable x, List<Variable> series, Function<Object, String> spelling) {
  public static final int MOST_SERIES = 6;

  /** A column of values. */
  public record Variable(String name, List<? extends @Nullable Object> values) {
    /** The positions of so many rows. */
    public static Variable positions(int rows) {
      return new Variable("#", IntStream.rangeClosed(1, rows).boxed().toList());
    }

    /** Whether it has values, nulls aside, and each of them passes. */
    public boolean isAll(Predicate<Object> test) {
      return values.stream().anyMatch(Objects::nonNull)
          && values.stream().allMatch(value -> value == null || test.test(value));
    }

    /** NaN, a gap, where there is no number; times as milliseconds in UTC. */
    double[] numbers(int rows) {
      return values.stream().limit(rows).mapToDouble(ChartData::number).toArray();
    }
  }

  /** How the values along the bottom are placed. */
  enum Scale {
    NUMBERS,
    TIME,
    LABELS
  }

  public int rows() {
    return x.values.size();
  }

  Scale scale() {
    if (x.isAll(ChartData::isMoment)) {
      return Scale.TIME;
    }
    return x.isAll(Number.class::isInstance) && !x.isAll(ChartData::isMonth)
        ? Scale.NUMBERS
        : Scale.LABELS;
  }

  String label(int row) {
    Object value = x.values.get(row);
    return value == null ? "null" : spelling.apply(value);
  }

  static boolean isInteger(Object value) {
    return value instanceof Integer || value instanceof Long;
  }

  /** As {@code month@y} gives it. On a scale, 202412 would be far from 202501. */
  private static boolean isMonth(Object value) {
    long month = isInteger(value) ? ((Number) value).longValue() : 0;
    return month >= 190_001 && month <= 219_912 && month % 100 >= 1 && month % 100 <= 12;
  }

  private static boolean isMoment(Object value) {
    return value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof ZonedDateTime;
  }

  private static double number(@Nullable Object value) {
    if (value instanceof LocalDate date) {
      return number(date.atStartOfDay());
    } else if (value instanceof ZonedDateTime instant) {
      return number(instant.toLocalDateTime());
    } else if (value instanceof LocalDateTime moment) {
      return (double) moment.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : Double.NaN;
  }
}
