package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.util.UIScale;
import dev.spar.ide.run.ChartData;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.geom.Ellipse2D;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import javax.swing.JComponent;
import javax.swing.UIManager;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.CategoryLabelPositions;
import org.jfree.chart.axis.DateAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.renderer.xy.AbstractXYItemRenderer;
import org.jfree.chart.renderer.xy.SamplingXYLineRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.DefaultXYDataset;

/** Line, bar and scatter charts, in the theme's colours. */
final class Charts {
  enum Kind {
    LINE("Line", 100_000),
    BAR("Bar", 100),
    SCATTER("Scatter", 20_000);

    private final String title;
    private final int mostRows;

    Kind(String title, int mostRows) {
      this.title = title;
      this.mostRows = mostRows;
    }

    String title() {
      return title;
    }
  }

  private static final List<Theme> SERIES =
      List.of(Theme.ACCENT, Theme.OPTION, Theme.GO, Theme.KEYWORD, Theme.NUMBER, Theme.CELL);
  private static final int MOST_LABELS = 1000;

  /** A bar's place, which differs from the others' even if its label does not. */
  private record Category(int row, String label) implements Comparable<Category> {
    @Override
    public int compareTo(Category other) {
      return Integer.compare(row, other.row);
    }

    @Override
    public String toString() {
      return label;
    }
  }

  private Charts() {}

  static JComponent of(Kind kind, ChartData data) {
    int rows =
        Math.min(
            data.table().rows(),
            data.isOverLabels() ? Math.min(MOST_LABELS, kind.mostRows) : kind.mostRows);
    NumberAxis range =
        styled(new NumberAxis(data.series().size() == 1 ? name(data, data.series().get(0)) : null));
    Plot plot =
        kind == Kind.BAR ? bars(data, rows, range) : points(data, rows, range, kind == Kind.LINE);
    plot.setBackgroundPaint(Theme.PAPER.color());
    plot.setOutlineVisible(false);
    JFreeChart chart = new JFreeChart(null, null, plot, data.series().size() > 1);
    chart.setBackgroundPaint(Theme.PAPER.color());
    chart.setPadding(new RectangleInsets(px(12), px(4), px(4), px(12)));
    if (chart.getLegend() != null) {
      chart.getLegend().setBackgroundPaint(Theme.PAPER.color());
      chart.getLegend().setItemPaint(Theme.INK.color());
      chart.getLegend().setItemFont(font());
    }
    if (rows < data.table().rows()) {
      TextTitle note =
          new TextTitle(
              String.format(Locale.ROOT, "The first %,d of %,d rows", rows, data.table().rows()),
              font());
      note.setPaint(Theme.WARNING.color());
      chart.addSubtitle(note);
    }
    // Without a buffer or scaling it is drawn at the screen's own density.
    ChartPanel panel = new ChartPanel(chart, false);
    panel.setName("chart");
    panel.setPopupMenu(null);
    panel.setMinimumDrawWidth(0);
    panel.setMinimumDrawHeight(0);
    panel.setMaximumDrawWidth(Integer.MAX_VALUE);
    panel.setMaximumDrawHeight(Integer.MAX_VALUE);
    panel.getChartRenderingInfo().setEntityCollection(null);
    return panel;
  }

  private static Plot bars(ChartData data, int rows, NumberAxis range) {
    DefaultCategoryDataset values = new DefaultCategoryDataset();
    BarRenderer renderer = new BarRenderer();
    for (int i = 0; i < data.series().size(); i++) {
      int column = data.series().get(i);
      double[] numbers = data.numbers(column, rows);
      for (int row = 0; row < rows; row++) {
        values.addValue(
            Double.isNaN(numbers[row]) ? null : (Number) numbers[row],
            new Category(column, name(data, column)),
            new Category(row, data.label(row)));
      }
      renderer.setSeriesPaint(i, SERIES.get(i).color());
    }
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0);
    CategoryAxis domain = styled(new CategoryAxis(name(data, data.x())));
    domain.setCategoryLabelPositions(
        rows > 5 ? CategoryLabelPositions.UP_45 : CategoryLabelPositions.STANDARD);
    for (int row = 0; row < rows; row++) {
      if (row % (1 + rows / 20) != 0) {
        domain.setTickLabelPaint(new Category(row, data.label(row)), new Color(0, true));
      }
    }
    CategoryPlot plot = new CategoryPlot(values, domain, range, renderer);
    plot.setRangeGridlinePaint(Theme.LINE.color());
    plot.setRangeGridlineStroke(new BasicStroke());
    return plot;
  }

  private static Plot points(ChartData data, int rows, NumberAxis range, boolean joined) {
    DefaultXYDataset values = new DefaultXYDataset();
    AbstractXYItemRenderer renderer =
        joined && rows > 2000
            ? new SamplingXYLineRenderer()
            : new XYLineAndShapeRenderer(joined, !joined || rows < 40);
    double[] xs = data.xs(rows);
    for (int i = 0; i < data.series().size(); i++) {
      int column = data.series().get(i);
      values.addSeries(
          new Category(column, name(data, column)),
          new double[][] {xs, data.numbers(column, rows)});
      renderer.setSeriesPaint(i, SERIES.get(i).color());
      renderer.setSeriesStroke(i, new BasicStroke(rows > 2000 ? 1 : UIScale.scale(1.6f)));
      renderer.setSeriesShape(i, new Ellipse2D.Float(-px(2), -px(2), px(5), px(5)));
    }
    range.setAutoRangeIncludesZero(false);
    XYPlot plot = new XYPlot(values, styled(domain(data, rows)), range, renderer);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(Theme.LINE.color());
    plot.setRangeGridlineStroke(new BasicStroke());
    return plot;
  }

  private static ValueAxis domain(ChartData data, int rows) {
    String name = name(data, data.x());
    if (data.isOverTime()) {
      return new DateAxis(name, TimeZone.getTimeZone("UTC"), Locale.getDefault());
    } else if (data.isOverLabels()) {
      SymbolAxis labels =
          new SymbolAxis(
              name, IntStream.range(0, rows).mapToObj(data::label).toArray(String[]::new));
      labels.setGridBandsVisible(false);
      return labels;
    }
    NumberAxis numbers = new NumberAxis(name);
    numbers.setAutoRangeIncludesZero(false);
    return numbers;
  }

  private static String name(ChartData data, int column) {
    return column < 0 ? "#" : data.table().columns().get(column);
  }

  private static Font font() {
    return UIManager.getFont("small.font");
  }

  private static <T extends org.jfree.chart.axis.Axis> T styled(T axis) {
    axis.setLabelFont(font());
    axis.setTickLabelFont(font());
    axis.setLabelPaint(Theme.INK.color());
    axis.setTickLabelPaint(Theme.FAINT.color());
    axis.setAxisLinePaint(Theme.LINE.color());
    axis.setTickMarksVisible(false);
    return axis;
  }
}
