package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Background;
import dev.spar.ide.run.Arrangement;
import dev.spar.ide.run.ChartColumns;
import dev.spar.ide.run.ValueTable;
import dev.spar.ide.run.ValueText;
import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.EventQueue;
import java.awt.FontMetrics;
import java.awt.Point;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import javax.swing.table.AbstractTableModel;
import javax.swing.table.DefaultTableCellRenderer;
import org.jspecify.annotations.Nullable;

/** A table of values. Only the rows in view are read, so its size does not matter. */
final class ValueGrid {
  private static final int MEASURED_ROWS = 60;
  private static final int TYPING_PAUSE_MILLIS = 200;
  private static final int MOST_COPIED_CELLS = 1_000_000;

  private final JTable view = new JTable();
  private final JLabel matches = Widgets.padded(Widgets.faintLabel(""), 0, 8);
  private final JTextField filter = new JTextField();
  private final Timer typing = new Timer(TYPING_PAUSE_MILLIS, event -> filter());
  private ValueTable whole = ValueTable.of(List.of());

  /** The rows that are in view. */
  private ValueTable table = whole;

  private Arrangement arrangement = Arrangement.AS_IT_IS;
  private final JScrollPane scroller =
      RowHeader.around(view, row -> table.position(row), () -> whole.rows());
  final JPanel pane = new JPanel(new BorderLayout());

  /** Counts the requests for rows, so that an answer which arrives late is dropped. */
  private int requests;

  /** The listener gets the name and the value of a cell that is opened. */
  ValueGrid(BiConsumer<String, Object> opened) {
    layOut();
    view.setName("values");
    view.getAccessibleContext().setAccessibleName("Value");
    view.setDefaultRenderer(
        Object.class,
        Widgets.plain(
            new DefaultTableCellRenderer() {
              @Override
              public Component getTableCellRendererComponent(
                  JTable owner,
                  @Nullable Object value,
                  boolean selected,
                  boolean focused,
                  int row,
                  int column) {
                super.getTableCellRendererComponent(
                    owner, ValueText.brief(value), selected, false, row, column);
                setToolTipText(ValueText.isNested(value) ? "Double-click to open" : null);
                setHorizontalAlignment(value instanceof Number ? RIGHT : LEFT);
                setForeground(
                    (value == null
                            ? Theme.FAINT
                            : ValueText.isNested(value) ? Theme.FUNCTION : Theme.INK)
                        .color());
                return this;
              }
            }));
    Runnable open =
        () -> {
          int row = view.getSelectedRow();
          int column = view.getSelectedColumn();
          Object value = row < 0 || column < 0 ? null : table.at(row, column);
          if (value != null) {
            opened.accept(table.pathTo(row, column), value);
          }
        };
    Widgets.onClick(view, 2, point -> open.run());
    Widgets.onKey(view, "ENTER", open);
    view.getActionMap().put("copy", Widgets.action("copy", this::copy));
  }

  private void layOut() {
    filter.setName("filter");
    filter.getAccessibleContext().setAccessibleName("Filter");
    filter.putClientProperty(
        FlatClientProperties.PLACEHOLDER_TEXT, "Filter by text, or as in amount>100");
    filter.putClientProperty(FlatClientProperties.TEXT_FIELD_SHOW_CLEAR_BUTTON, true);
    matches.setName("matches");
    typing.setRepeats(false);
    Widgets.onEdit(filter, typing::restart);
    Widgets.onKey(filter, "ESCAPE", () -> filter.setText(""));
    JPanel bar = Widgets.padded(new JPanel(new BorderLayout()), 4, 6);
    bar.add(filter);
    bar.add(matches, BorderLayout.EAST);
    pane.add(bar, BorderLayout.SOUTH);
    pane.add(scroller);
    view.getTableHeader()
        .addMouseListener(
            new MouseAdapter() {
              @Override
              public void mouseClicked(MouseEvent event) {
                int column = view.columnAtPoint(event.getPoint());
                if (event.isShiftDown()) {
                  RowHeader.selectColumn(view, column);
                } else if (column >= 0 && SwingUtilities.isLeftMouseButton(event)) {
                  arrange(arrangement.toggled(column));
                }
              }
            });
  }

  private void filter() {
    arrange(arrangement.filtered(filter.getText()));
  }

  private void arrange(Arrangement wanted) {
    arrangement = wanted;
    int request = ++requests;
    ValueTable all = whole;
    say("Reading…");
    view.getTableHeader().repaint();
    Background.once(
        () -> {
          Runnable answer;
          try {
            ValueTable rows = wanted.apply(all);
            answer = () -> showRows(rows);
          } catch (SparException e) {
            answer = () -> say(e.reason());
          }
          Runnable ready = answer;
          EventQueue.invokeLater(
              () -> {
                if (request == requests) {
                  ready.run();
                }
              });
        });
  }

  private void showRows(ValueTable rows) {
    table = rows;
    ((AbstractTableModel) view.getModel()).fireTableDataChanged();
    scroller
        .getViewport()
        .setViewPosition(new Point(scroller.getViewport().getViewPosition().x, 0));
    scroller.repaint();
    say(
        arrangement.filter().isEmpty()
            ? ""
            : String.format(Locale.ROOT, "%,d of %,d", rows.rows(), whole.rows()));
  }

  private void say(String text) {
    matches.setText(text);
    matches.setVisible(!text.isEmpty());
  }

  void show(ValueTable shown) {
    whole = shown;
    table = shown;
    arrangement = Arrangement.AS_IT_IS;
    requests++;
    filter.setText("");
    typing.stop();
    say("");
    int rows = shown.rows();
    view.setModel(
        new AbstractTableModel() {
          @Override
          public int getRowCount() {
            return table.equals(shown) ? rows : table.rows();
          }

          @Override
          public int getColumnCount() {
            return shown.columns().size();
          }

          @Override
          public String getColumnName(int column) {
            return shown.columns().get(column);
          }

          @Override
          public @Nullable Object getValueAt(int row, int column) {
            return table.at(row, column);
          }
        });
    List<String> types = IntStream.range(0, view.getColumnCount()).mapToObj(shown::type).toList();
    ColumnTitle titles = new ColumnTitle(types, () -> arrangement);
    FontMetrics metrics = view.getFontMetrics(view.getFont());
    for (int column = 0; column < view.getColumnCount(); column++) {
      view.getColumnModel().getColumn(column).setHeaderRenderer(titles);
      int width =
          Math.max(
              metrics.stringWidth(shown.columns().get(column)) + px(12),
              metrics.stringWidth(types.get(column)));
      for (int row = 0; row < Math.min(rows, MEASURED_ROWS); row++) {
        width = Math.max(width, metrics.stringWidth(ValueText.brief(shown.at(row, column))));
        width =
            Math.max(width, metrics.stringWidth(ValueText.brief(shown.at(rows - 1 - row, column))));
      }
      view.getColumnModel()
          .getColumn(column)
          .setPreferredWidth(
              Math.max(
                  px(48), Math.min(px(view.getColumnCount() > 2 ? 280 : 420), width + px(20))));
    }
    scroller.getViewport().setViewPosition(new Point());
  }

  ChartColumns chartColumns() {
    return ChartColumns.choose(table, Arrays.stream(view.getSelectedColumns()).boxed().toList());
  }

  /** Whole columns come with their titles. */
  private void copy() {
    int[] columns = view.getSelectedColumns();
    if ((long) view.getSelectedRowCount() * columns.length > MOST_COPIED_CELLS) {
      Dialogs.tell(view, "Copy", "That is more than a million cells. Export the value instead.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    if (view.getSelectedRowCount() == table.rows() && table.rows() > 1) {
      rows.add(Arrays.stream(columns).mapToObj(table.columns()::get).toList());
    }
    for (int row : view.getSelectedRows()) {
      rows.add(
          Arrays.stream(columns)
              .mapToObj(column -> table.at(row, column))
              .map(value -> value == null ? "" : ValueText.flat(value))
              .toList());
    }
    CellClipboard.copy(rows);
  }
}
