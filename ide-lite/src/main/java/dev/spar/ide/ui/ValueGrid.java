package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import dev.spar.ide.run.ChartColumns;
import dev.spar.ide.run.ValueTable;
import dev.spar.ide.run.ValueText;
import java.awt.Component;
import java.awt.FontMetrics;
import java.awt.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import javax.swing.JComponent;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.table.AbstractTableModel;
import javax.swing.table.DefaultTableCellRenderer;
import javax.swing.table.TableCellRenderer;
import org.jspecify.annotations.Nullable;

/** A table of values. Only the rows in view are read, so its size does not matter. */
final class ValueGrid {
  private static final int MEASURED_ROWS = 60;
  private static final int MOST_COPIED_CELLS = 1_000_000;

  private final JTable view = new JTable();
  final JScrollPane pane = RowHeader.around(view);
  private ValueTable table = ValueTable.of(List.of());

  /** The listener gets the name and the value of a cell that is opened. */
  ValueGrid(BiConsumer<String, Object> opened) {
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

  void show(ValueTable shown) {
    table = shown;
    int rows = shown.rows();
    view.setModel(
        new AbstractTableModel() {
          @Override
          public int getRowCount() {
            return rows;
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
            return shown.at(row, column);
          }
        });
    TableCellRenderer titles = view.getTableHeader().getDefaultRenderer();
    if (titles instanceof JComponent label) {
      Widgets.plain(label);
    }
    FontMetrics metrics = view.getFontMetrics(view.getFont());
    for (int column = 0; column < view.getColumnCount(); column++) {
      int width = metrics.stringWidth(shown.columns().get(column));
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
    pane.getViewport().setViewPosition(new Point());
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
