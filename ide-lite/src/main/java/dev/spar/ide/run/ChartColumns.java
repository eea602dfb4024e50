package dev.spar.ide.run;

import dev.spar.chart.ChartData;
import dev.spar.chart.ChartData.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a table a chart shows.
 *
 * @param x the column along the bottom, or -1 for the row's position
 * @param series columns of numbers
 */
public record ChartColumns(ValueTable table, int x, List<Integer> series) {
  /**
   * Of two or more selected columns, the first is plotted against the numbers in the others; one
   * column of numbers, against the table's first. Otherwise all columns count as selected.
   */
  public static ChartColumns choose(ValueTable table, List<Integer> selected) {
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
        numbers.stream().filter(column -> column != first).limit(ChartData.MOST_SERIES).toList();
    if (!others.isEmpty()) {
      return new ChartColumns(table, first, others);
    }
    return new ChartColumns(table, columns.size() > 1 ? columns.get(1) : -1, numbers);
  }

  /** The values of the first rows. */
  public ChartData read(int mostRows) {
    int rows = Math.min(mostRows, table.rows());
    return new ChartData(
        x < 0 ? Variable.positions(rows) : variable(x, rows),
        series.stream().map(column -> variable(column, rows)).toList(),
        ValueText::brief);
  }

  private Variable variable(int column, int rows) {
    List<@Nullable Object> values = new ArrayList<>(rows);
    for (int row = 0; row < rows; row++) {
      values.add(table.at(row, column));
    }
    return new Variable(table.columns().get(column), values);
  }
}
