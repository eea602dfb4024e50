package dev.spar.chart;

import dev.spar.chart.ChartData.Variable;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.geom.Ellipse2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.LocalDate;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.Axis;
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
import org.jfree.chart.ui.HorizontalAlignment;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.DefaultXYDataset;
import org.jspecify.annotations.Nullable;

/** Builds a chart, which can then be drawn on a screen or by {@link ChartImage} into a file. */
public final class Charts {
  private static final int DENSE_ROWS = 2000;
  private static final int MOST_MARKED_ROWS = 40;
  private static final int MOST_BAR_LABELS = 20;
  private static final int LONGEST_LABEL = 40;

  /** No font has these, and XML cannot hold them. */
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]");

  /** A bar's or series' key, which differs from the others even if its label does not. */
  private record Labelled(int position, String label) implements Comparable<Labelled> {
    @Override
    public int compareTo(Labelled other) {
      return Integer.compare(position, other.position);
    }

    @Override
    public String toString() {
      return label;
    }
  }

  private final ChartData data;
  private final ChartTheme theme;
  private final int rows;

  private Charts(ChartData data, ChartTheme theme, int rows) {
    this.data = data;
    this.theme = theme;
    this.rows = rows;
  }

  /** A chart of as many rows as {@link ChartKind#mostRows(ChartData)} allows. */
  public static JFreeChart of(
      ChartKind kind, ChartData data, @Nullable String title, ChartTheme theme) {
    return new Charts(data, theme, Math.min(data.rows(), kind.mostRows(data))).build(kind, title);
  }

  private JFreeChart build(ChartKind kind, @Nullable String title) {
    boolean several = data.series().size() > 1;
    NumberAxis range = numberAxis(several ? null : seriesKey(0).label, "#,##0.##########");
    Plot plot = kind == ChartKind.BAR ? bars(range) : points(range, kind == ChartKind.LINE);
    plot.setBackgroundPaint(theme.paper());
    plot.setOutlineVisible(false);
    JFreeChart chart = new JFreeChart(null, null, plot, several);
    chart.setBackgroundPaint(theme.paper());
    // Half of the last label along the bottom may stand beyond the axis.
    chart.setPadding(
        new RectangleInsets(px(12), px(4), px(4), px(kind == ChartKind.BAR ? 12 : 32)));
    if (several) {
      chart.getLegend().setBackgroundPaint(theme.paper());
      chart.getLegend().setItemPaint(theme.ink());
      chart.getLegend().setItemFont(theme.font());
      chart.getLegend().setItemLabelPadding(new RectangleInsets(px(2), px(4), px(2), px(14)));
    }
    if (title != null) {
      Font large = theme.font().deriveFont(Font.BOLD, theme.font().getSize2D() * 1.25f);
      TextTitle heading = new TextTitle(printable(title), large);
      heading.setPaint(theme.ink());
      heading.setHorizontalAlignment(HorizontalAlignment.LEFT);
      heading.setPadding(0, px(10), px(10), 0);
      chart.setTitle(heading);
    }
    return chart;
  }

  private Plot bars(NumberAxis range) {
    DefaultCategoryDataset values = new DefaultCategoryDataset();
    BarRenderer renderer = new BarRenderer();
    String[] labels = labels();
    for (int i = 0; i < data.series().size(); i++) {
      double[] numbers = data.series().get(i).numbers(rows);
      for (int row = 0; row < rows; row++) {
        values.addValue(
            Double.isNaN(numbers[row]) ? null : (Number) numbers[row],
            seriesKey(i),
            new Labelled(row, labels[row]));
      }
      renderer.setSeriesPaint(i, theme.series().get(i));
    }
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0);
    BarAxis domain = styled(new BarAxis(printable(data.x().name()), labels));
    for (int row = 0; row < rows; row++) {
      if (row % (1 + rows / MOST_BAR_LABELS) != 0) {
        domain.setTickLabelPaint(new Labelled(row, labels[row]), new Color(0, true));
      }
    }
    CategoryPlot plot = new CategoryPlot(values, domain, range, renderer);
    plot.setRangeGridlinePaint(theme.lines());
    plot.setRangeGridlineStroke(new BasicStroke());
    return plot;
  }

  private Plot points(NumberAxis range, boolean joined) {
    DefaultXYDataset values = new DefaultXYDataset();
    AbstractXYItemRenderer renderer =
        joined && rows > DENSE_ROWS
            ? new SamplingXYLineRenderer()
            : new XYLineAndShapeRenderer(joined, !joined || rows < MOST_MARKED_ROWS);
    ChartData.Scale scale = data.scale();
    double[] xs =
        scale == ChartData.Scale.LABELS
            ? IntStream.range(0, rows).asDoubleStream().toArray()
            : data.x().numbers(rows);
    for (int i = 0; i < data.series().size(); i++) {
      values.addSeries(seriesKey(i), new double[][] {xs, data.series().get(i).numbers(rows)});
      renderer.setSeriesPaint(i, theme.series().get(i));
      renderer.setSeriesStroke(i, new BasicStroke(rows > DENSE_ROWS ? 1 : px(1.6f)));
      renderer.setSeriesShape(i, new Ellipse2D.Float(-px(2.5f), -px(2.5f), px(5), px(5)));
    }
    range.setAutoRangeIncludesZero(false);
    XYPlot plot = new XYPlot(values, domain(scale), range, renderer);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(theme.lines());
    plot.setRangeGridlineStroke(new BasicStroke());
    return plot;
  }

  private ValueAxis domain(ChartData.Scale scale) {
    Variable x = data.x();
    String name = printable(x.name());
    if (scale == ChartData.Scale.TIME) {
      DateAxis times = new DateAxis(name, TimeZone.getTimeZone("UTC"), Locale.ENGLISH);
      times.setStandardTickUnits(TimeTicks.of(x.isAll(LocalDate.class::isInstance)));
      return styled(times);
    } else if (scale == ChartData.Scale.LABELS) {
      SymbolAxis labels = new SymbolAxis(name, labels());
      labels.setGridBandsVisible(false);
      return styled(labels);
    }
    // Numbers along the bottom are often years or codes, which take no separator of thousands.
    NumberAxis numbers = numberAxis(name, "0.##########");
    numbers.setAutoRangeIncludesZero(false);
    if (x.isAll(ChartData::isInteger)) {
      numbers.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
    }
    return numbers;
  }

  private NumberAxis numberAxis(@Nullable String name, String pattern) {
    NumberAxis axis = styled(new NumberAxis(name));
    axis.setNumberFormatOverride(new DecimalFormat(pattern, new DecimalFormatSymbols(Locale.ROOT)));
    return axis;
  }

  private String[] labels() {
    return IntStream.range(0, rows)
        .mapToObj(row -> shortened(printable(data.label(row))))
        .toArray(String[]::new);
  }

  private Labelled seriesKey(int index) {
    return new Labelled(index, printable(data.series().get(index).name()));
  }

  private static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_LABEL
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_LABEL - 1)) + "…";
  }

  private float px(float size) {
    return size * theme.scale();
  }

  private <T extends Axis> T styled(T axis) {
    axis.setLabelFont(theme.font());
    axis.setTickLabelFont(theme.font());
    axis.setLabelPaint(theme.ink());
    axis.setTickLabelPaint(theme.faint());
    axis.setAxisLinePaint(theme.lines());
    axis.setTickMarksVisible(false);
    if (axis instanceof ValueAxis) { // The room around labels decides how many there are.
      axis.setTickLabelInsets(new RectangleInsets(px(8), px(8), px(8), px(8)));
    }
    return axis;
  }
}
