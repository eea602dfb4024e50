package dev.spar.chart;

/** How a chart draws its numbers. */
public enum ChartKind {
  LINE("Line", 100_000),
  BAR("Bar", 100),
  SCATTER("Scatter", 20_000);

  private static final int MOST_LABELS = 1000;

  private final String title;
  private final int mostRows;

  ChartKind(String title, int mostRows) {
    this.title = title;
    this.mostRows = mostRows;
  }

  public String title() {
    return title;
  }

  /** The most rows that it draws. */
  public int mostRows() {
    return mostRows;
  }

  /** The most rows that it draws of this data: fewer if each has a label. */
  public int mostRows(ChartData data) {
    return data.scale() == ChartData.Scale.LABELS ? Math.min(MOST_LABELS, mostRows) : mostRows;
  }
}
