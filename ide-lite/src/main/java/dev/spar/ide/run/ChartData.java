package dev.spar.ide.run;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a table a chart shows.
 *
 * @param x the column along the bottom, or -1 for the row's position
 * @param series columns of numbers
 */
public record ChartData(ValueTable table, int x, List<Integer> series) {
  private static final int MOST_SERIES = 6;

  /**
   * Of two or more selected columns, the first is plotted against the numbers in the others; one
   * column of numbers, against the table's first. Otherwise all columns count as selected.
   */
  public static ChartData choose(ValueTable table, List<Integer> selected) {
    List<Integer> columns = selected;
    if (selected.size() == 1
        && selected.get(0) > 0
        && table.sample(selected.get(0)) instanceof Number) {
      columns = List.of(0, selected.get(0));
    } else if (selected.size() < 2) {
      columns = IntStream.range(0, table.columns().size()).boxed().toList();
    }
    List<Integer> numbers =
        columns.stream().filter(column -> table.sample(column) instanceof Number).toList();
    int first = columns.get(0);
    List<Integer> others =
        numbers.stream().filter(column -> column != first).limit(MOST_SERIES).toList();
    if (!others.isEmpty()) {
      return new ChartData(table, first, others);
    }
    return new ChartData(table, columns.size() > 1 ? columns.get(1) : -1, numbers);
  }

  public boolean isOverTime() {
    return x >= 0
        && (table.sample(x) instanceof LocalDate || table.sample(x) instanceof LocalDateTime);
  }

  /** Whether the bottom axis has names, and no scale. */
  public boolean isOverLabels() {
    return x >= 0 && !isOverTime() && !(table.sample(x) instanceof Number);
  }

  public String label(int row) {
    return x < 0 ? String.valueOf(row + 1) : ValueText.brief(table.at(row, x));
  }

  /** The first rows' places along the bottom; times as milliseconds in UTC. */
  public double[] xs(int rows) {
    return x < 0 || isOverLabels()
        ? IntStream.range(0, rows).mapToDouble(row -> x < 0 ? row + 1 : row).toArray()
        : numbers(x, rows);
  }

  /** The first rows of a column; NaN, a gap, where there is no number. */
  public double[] numbers(int column, int rows) {
    return IntStream.range(0, rows).mapToDouble(row -> number(table.at(row, column))).toArray();
  }

  private static double number(@Nullable Object value) {
    if (value instanceof LocalDate date) {
      return number(date.atStartOfDay());
    } else if (value instanceof LocalDateTime moment) {
      return (double) moment.toInstant(ZoneOffset.UTC).toEpochMilli();
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : Double.NaN;
  }
}
