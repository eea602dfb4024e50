package dev.spar.ide.ui;

import com.formdev.flatlaf.util.UIScale;
import dev.spar.chart.ChartData;
import dev.spar.chart.ChartKind;
import dev.spar.chart.ChartTheme;
import dev.spar.chart.Charts;
import dev.spar.ide.run.ChartColumns;
import java.util.Locale;
import java.util.stream.Stream;
import javax.swing.JComponent;
import javax.swing.UIManager;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.title.TextTitle;

/** A chart in the window, in the theme's colours. */
final class ChartView {
  private ChartView() {}

  static JComponent of(ChartKind kind, ChartColumns columns) {
    ChartTheme theme =
        new ChartTheme(
            Theme.PAPER.color(),
            Theme.INK.color(),
            Theme.FAINT.color(),
            Theme.LINE.color(),
            Stream.of(Theme.ACCENT, Theme.OPTION, Theme.GO, Theme.KEYWORD, Theme.NUMBER, Theme.CELL)
                .map(Theme::color)
                .toList(),
            UIManager.getFont("small.font"),
            UIScale.scale(1f));
    ChartData data = columns.read(kind.mostRows());
    JFreeChart chart = Charts.of(kind, data, null, theme);
    int drawn = kind.mostRows(data);
    int rows = columns.table().rows();
    if (drawn < rows) {
      TextTitle note =
          new TextTitle(
              String.format(Locale.ROOT, "The first %,d of %,d rows", drawn, rows), theme.font());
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
}
