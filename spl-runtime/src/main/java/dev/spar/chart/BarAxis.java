package dev.spar.chart;

import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.CategoryLabelPositions;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.ui.RectangleEdge;

/** The labels under bars, which slant when they do not fit side by side at the chart's width. */
@SuppressWarnings("serial")
final class BarAxis extends CategoryAxis {
  /** About what the other axis and the gaps between labels leave of the width. */
  private static final double USABLE = 0.75;

  private final String[] labels;

  BarAxis(String name, String[] labels) {
    super(name);
    this.labels = labels;
    setLowerMargin(0.02);
    setUpperMargin(0.02);
    setCategoryMargin(0.3);
  }

  @Override
  public AxisSpace reserveSpace(
      Graphics2D g, Plot plot, Rectangle2D area, RectangleEdge edge, AxisSpace space) {
    FontMetrics metrics = g.getFontMetrics(getTickLabelFont());
    int widest = Arrays.stream(labels).mapToInt(metrics::stringWidth).max().orElse(0);
    boolean fits = widest * labels.length <= area.getWidth() * USABLE;
    CategoryLabelPositions positions =
        fits ? CategoryLabelPositions.STANDARD : CategoryLabelPositions.UP_45;
    if (!positions.equals(getCategoryLabelPositions())) { // A change has the chart drawn again.
      setCategoryLabelPositions(positions);
    }
    float room = fits ? 2 : 0; // In bars' widths; 0 is the library's choice.
    if (room != getMaximumCategoryLabelWidthRatio()) {
      setMaximumCategoryLabelWidthRatio(room);
    }
    return super.reserveSpace(g, plot, area, edge, space);
  }
}
