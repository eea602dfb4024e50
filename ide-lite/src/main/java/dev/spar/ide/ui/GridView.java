package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.ide.edit.Area;
import dev.spar.ide.edit.Axis;
import dev.spar.ide.edit.Clips;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.Sheet;
import dev.spar.parser.Address;
import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import java.awt.Dimension;
import java.awt.FontMetrics;
import java.awt.Point;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.ListSelectionModel;
import javax.swing.SwingUtilities;
import javax.swing.table.DefaultTableModel;
import javax.swing.table.TableColumn;
import org.jspecify.annotations.Nullable;

/** The grid, with spare rows and columns beyond the script's, and the edits made in it. */
final class GridView {
  private static final int SPARE_ROWS = 50;
  private static final int SPARE_COLUMNS = 8;
  private static final int NARROWEST = 76;
  private static final int WIDEST = 560;
  private static final int WIDEST_OF_SEVERAL = 400;

  private final Document document;
  private final DefaultTableModel model =
      new DefaultTableModel() {
        @Override
        public boolean isCellEditable(int row, int column) {
          return false;
        }

        @Override
        public Object getValueAt(int row, int column) {
          return document.sheet().text(new Address(row + 1, column + 1));
        }
      };
  final JTable table =
      new JTable(model) {
        /**
         * Cells draw their own right edges, for a text may run over them. A new theme would undo
         * this.
         */
        @Override
        public void updateUI() {
          super.updateUI();
          setShowVerticalLines(false);
          setIntercellSpacing(new Dimension(0, 1));
        }
      };
  final JScrollPane pane = RowHeader.around(table, row -> row, table::getRowCount);

  /** The columns whose width the user has chosen. */
  private final Set<Integer> sized = new HashSet<>();

  GridView(Document document, CellPainter painter) {
    Widgets.onClick(
        table.getTableHeader(),
        1,
        point -> RowHeader.selectColumn(table, table.columnAtPoint(point)));
    this.document = document;
    table.setName("grid");
    table.getAccessibleContext().setAccessibleName("Script");
    table.setAutoCreateColumnsFromModel(false);
    table.setSelectionMode(ListSelectionModel.SINGLE_INTERVAL_SELECTION);
    table.putClientProperty(FlatClientProperties.STYLE, "rowHeight: 27");
    table.putClientProperty("JTable.autoStartsEdit", false);
    table.setDefaultRenderer(Object.class, painter);
    table.getActionMap().put("copy", Widgets.action("copy", this::copy));
    table.getActionMap().put("cut", Widgets.action("cut", this::cut));
    table.getActionMap().put("paste", Widgets.action("paste", this::paste));
    Widgets.onKey(table, "DELETE", this::clear);
    Widgets.onKey(table, "BACK_SPACE", this::clear);
    Widgets.onKey(table, "ENTER", () -> moveBy(1, 0));
    table
        .getTableHeader()
        .addMouseMotionListener(
            new MouseAdapter() {
              @Override
              public void mouseDragged(MouseEvent event) {
                TableColumn column = table.getTableHeader().getResizingColumn();
                if (column != null) {
                  sized.add(column.getModelIndex());
                }
              }
            });
    table.addMouseListener(
        new MouseAdapter() {
          @Override
          public void mousePressed(MouseEvent event) {
            Address cell = cellAt(event.getPoint());
            if (SwingUtilities.isRightMouseButton(event)
                && !table.isCellSelected(cell.row() - 1, cell.column() - 1)) {
              select(cell);
            }
          }

          /** A click on a text that runs on over blank cells means that text's cell. */
          @Override
          public void mouseReleased(MouseEvent event) {
            Address owner = painter.findOwner(table.getColumnModel(), area().last());
            if (!event.isShiftDown()
                && area().count(Axis.ROWS) == 1
                && owner.column() <= area().first().column()) {
              select(owner);
            }
          }
        });
    Widgets.onClick(
        table,
        1,
        point -> {
          Address cell = cellAt(point);
          if (point.x - table.getCellRect(0, cell.column() - 1, true).x < px(CellPainter.MARGIN)) {
            document.toggleBreakpoint(cell);
            table.repaint();
          }
        });
    onSelection(table::repaint);
    refresh();
    select(new Address(1, 1));
  }

  private Address cellAt(Point point) {
    return new Address(
        Math.max(0, table.rowAtPoint(point)) + 1, Math.max(0, table.columnAtPoint(point)) + 1);
  }

  void onSelection(Runnable listener) {
    table.getSelectionModel().addListSelectionListener(event -> listener.run());
    table.getColumnModel().getSelectionModel().addListSelectionListener(event -> listener.run());
  }

  /** Follows a change of the document. */
  void refresh() {
    Sheet sheet = document.sheet();
    reach(sheet.count(Axis.ROWS) + SPARE_ROWS, sheet.count(Axis.COLUMNS) + SPARE_COLUMNS);
    int[] widths = fittingWidths(sheet);
    for (int column = 0; column < widths.length; column++) {
      if (!sized.contains(column)) {
        table.getColumnModel().getColumn(column).setPreferredWidth(widths[column]);
      }
    }
    table.repaint();
  }

  /**
   * One column of code is made wide enough for it. In a script with blocks a column only grows for
   * a text that has a neighbour in its way, so that the blocks stay in view.
   */
  private int[] fittingWidths(Sheet sheet) {
    FontMetrics metrics = table.getFontMetrics(Theme.codeFont());
    List<Address> filled = sheet.filled();
    boolean hasBlocks =
        filled.stream().anyMatch(cell -> cell.column() > 1 && sheet.kind(cell).isCode());
    int[] widths = new int[table.getColumnCount()];
    Arrays.fill(widths, px(NARROWEST));
    widths[0] = px(hasBlocks ? NARROWEST : 3 * NARROWEST);
    for (int column = sheet.count(Axis.COLUMNS); column >= 1; column--) {
      for (int i = 0; i < filled.size(); i++) {
        Address cell = filled.get(i);
        Address next =
            i + 1 < filled.size() && filled.get(i + 1).row() == cell.row()
                ? filled.get(i + 1)
                : null;
        if (cell.column() == column
            && (next != null || (!hasBlocks && sheet.kind(cell).isCode()))) {
          int spare =
              next == null || !hasBlocks
                  ? 0
                  : Arrays.stream(widths, column, next.column() - 1).sum();
          int need =
              Math.min(
                  CellPainter.need(sheet, cell, metrics) - spare,
                  px(hasBlocks ? WIDEST_OF_SEVERAL : WIDEST));
          widths[column - 1] = Math.max(widths[column - 1], need);
        }
      }
    }
    return widths;
  }

  private void reach(int rows, int columns) {
    model.setRowCount(Math.max(rows, model.getRowCount()));
    while (table.getColumnCount() < columns) {
      TableColumn column = new TableColumn(table.getColumnCount());
      column.setHeaderValue(Axis.COLUMNS.label(table.getColumnCount() + 1));
      table.addColumn(column);
    }
  }

  /** The cell that has the frame. */
  Address cell() {
    return new Address(
        Math.max(0, table.getSelectionModel().getLeadSelectionIndex()) + 1,
        Math.max(0, table.getColumnModel().getSelectionModel().getLeadSelectionIndex()) + 1);
  }

  private Area area() {
    ListSelectionModel rows = table.getSelectionModel();
    ListSelectionModel columns = table.getColumnModel().getSelectionModel();
    return rows.isSelectionEmpty() || columns.isSelectionEmpty()
        ? Area.of(cell())
        : new Area(
            new Address(rows.getMinSelectionIndex() + 1, columns.getMinSelectionIndex() + 1),
            new Address(rows.getMaxSelectionIndex() + 1, columns.getMaxSelectionIndex() + 1));
  }

  void select(@Nullable Address cell) {
    if (cell != null) {
      reach(cell.row(), cell.column());
      table.changeSelection(cell.row() - 1, cell.column() - 1, false, false);
    }
  }

  void reveal(@Nullable Address cell) {
    if (cell != null) {
      table.scrollRectToVisible(table.getCellRect(cell.row() - 1, cell.column() - 1, true));
    }
  }

  void moveBy(int rows, int columns) {
    select(new Address(Math.max(1, cell().row() + rows), Math.max(1, cell().column() + columns)));
  }

  private void edit(UnaryOperator<Sheet> change) {
    try {
      document.edit(cell(), change);
    } catch (ScriptFormatException tooLarge) {
      Dialogs.tell(table, "Edit", "This cannot be done: " + tooLarge.getMessage() + ".");
    }
  }

  /** Whole rows or columns are copied only as far as the script reaches. */
  void copy() {
    Area area = area();
    Grid grid = document.sheet().grid();
    int row = Math.max(area.first().row(), Math.min(area.last().row(), grid.rows()));
    int column = Math.max(area.first().column(), Math.min(area.last().column(), grid.columns()));
    CellClipboard.copy(
        Clips.copy(document.sheet(), new Area(area.first(), new Address(row, column))));
  }

  void cut() {
    copy();
    clear();
  }

  void paste() {
    edit(sheet -> Clips.paste(sheet, area().first(), CellClipboard.text()));
  }

  void clear() {
    edit(sheet -> Clips.clear(sheet, area()));
  }

  void insert(Axis axis) {
    edit(sheet -> sheet.insert(axis, axis.of(area().first()), area().count(axis)));
  }

  void delete(Axis axis) {
    edit(sheet -> sheet.delete(axis, axis.of(area().first()), area().count(axis)));
  }

  void move(Axis axis, int distance) {
    Area area = area();
    Sheet before = document.sheet();
    edit(sheet -> sheet.move(axis, axis.of(area.first()), area.count(axis), distance));
    if (!document.sheet().equals(before)) {
      ListSelectionModel lines =
          axis == Axis.ROWS
              ? table.getSelectionModel()
              : table.getColumnModel().getSelectionModel();
      lines.setSelectionInterval(
          axis.of(area.last()) - 1 + distance, axis.of(area.first()) - 1 + distance);
      reveal(cell());
    }
  }
}
