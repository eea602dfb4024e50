package dev.spar.ide.ui;

import com.formdev.flatlaf.ui.FlatUIUtils;
import java.awt.Dimension;
import java.awt.FontMetrics;
import java.awt.Graphics;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.event.ComponentAdapter;
import java.awt.event.ComponentEvent;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.KeyStroke;
import javax.swing.ScrollPaneConstants;

/** The row numbers beside a table. A click or a drag selects whole rows. */
@SuppressWarnings("serial")
final class RowHeader extends JPanel {
  private final JTable table;
  private final IntUnaryOperator positions;
  private final IntSupplier highest;

  private RowHeader(JTable table, IntUnaryOperator positions, IntSupplier highest) {
    this.positions = positions;
    this.highest = highest;
    this.table = table;
    MouseAdapter selector =
        new MouseAdapter() {
          @Override
          public void mousePressed(MouseEvent event) {
            select(event, event.isShiftDown());
          }

          @Override
          public void mouseDragged(MouseEvent event) {
            select(event, true);
          }
        };
    addMouseListener(selector);
    addMouseMotionListener(selector);
    table.getSelectionModel().addListSelectionListener(event -> repaint());
    table.addPropertyChangeListener(
        "model",
        event -> {
          revalidate();
          repaint();
        });
    table.addComponentListener(
        new ComponentAdapter() {
          @Override
          public void componentResized(ComponentEvent event) {
            revalidate();
          }
        });
  }

  /**
   * A table of separately selectable cells, with its headers.
   *
   * @param positions gives the position, from 0, by which a row is numbered
   * @param highest gives the highest number that a row can have
   */
  static JScrollPane around(JTable table, IntUnaryOperator positions, IntSupplier highest) {
    table.setAutoResizeMode(JTable.AUTO_RESIZE_OFF);
    table.setCellSelectionEnabled(true);
    table.setFillsViewportHeight(true);
    table.getTableHeader().setReorderingAllowed(false);
    Map.of(
            "ctrl HOME",
            "selectFirstRow",
            "ctrl END",
            "selectLastRow",
            "HOME",
            "selectFirstColumn",
            "END",
            "selectLastColumn")
        .forEach((key, action) -> table.getInputMap().put(KeyStroke.getKeyStroke(key), action));
    JScrollPane pane = Widgets.scrolled(table);
    pane.setRowHeaderView(new RowHeader(table, positions, highest));
    pane.setCorner(ScrollPaneConstants.UPPER_LEFT_CORNER, new JPanel());
    return pane;
  }

  static void selectColumn(JTable table, int column) {
    if (column >= 0 && table.getRowCount() > 0) {
      table.setColumnSelectionInterval(column, column);
      table.setRowSelectionInterval(table.getRowCount() - 1, 0);
      table.requestFocusInWindow();
    }
  }

  private void select(MouseEvent event, boolean extend) {
    int row = table.rowAtPoint(new Point(0, event.getY()));
    if (row >= 0) {
      table.setRowSelectionInterval(
          extend ? Math.max(0, table.getSelectionModel().getAnchorSelectionIndex()) : row, row);
      table.setColumnSelectionInterval(table.getColumnCount() - 1, 0);
      table.requestFocusInWindow();
    }
  }

  @Override
  public Dimension getPreferredSize() {
    int last = highest.getAsInt();
    int digits = Math.max(2, String.valueOf(last).length());
    int width = digits * getFontMetrics(table.getFont()).charWidth('0') + Widgets.px(18);
    return new Dimension(width, table.getHeight());
  }

  @Override
  protected void paintComponent(Graphics g) {
    super.paintComponent(g);
    Rectangle clip = g.getClipBounds();
    int height = table.getRowHeight();
    g.setFont(table.getFont());
    FontMetrics metrics = getFontMetrics(table.getFont());
    for (int row = clip.y / height;
        row < table.getRowCount() && row * height < clip.y + clip.height;
        row++) {
      String number = String.valueOf(positions.applyAsInt(row) + 1);
      g.setColor((table.isRowSelected(row) ? Theme.ACCENT : Theme.FAINT).color());
      FlatUIUtils.drawString(
          this,
          g,
          number,
          getWidth() - Widgets.px(9) - metrics.stringWidth(number),
          row * height + (height - metrics.getHeight()) / 2 + metrics.getAscent());
    }
    g.setColor(Theme.LINE.color());
    g.fillRect(getWidth() - 1, clip.y, 1, clip.height);
  }
}
