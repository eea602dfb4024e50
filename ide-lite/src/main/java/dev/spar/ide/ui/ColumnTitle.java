package dev.spar.ide.ui;

import dev.spar.ide.run.Arrangement;
import java.awt.Component;
import java.awt.GridLayout;
import java.util.List;
import java.util.function.Supplier;
import javax.swing.BorderFactory;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTable;
import javax.swing.SwingConstants;
import javax.swing.UIManager;
import javax.swing.table.TableCellRenderer;
import org.jspecify.annotations.Nullable;

/** Draws a column's name over its type, with an arrow if the rows are sorted by it. */
final class ColumnTitle implements TableCellRenderer {
  private static final List<String> NUMBERS = List.of("int", "long", "float", "decimal", "number");

  private final JPanel panel = new JPanel(new GridLayout(2, 1));
  private final JLabel name = Widgets.plain(new JLabel());
  private final JLabel type = Widgets.plain(new JLabel());
  private final List<String> types;
  private final Supplier<Arrangement> arrangement;

  ColumnTitle(List<String> types, Supplier<Arrangement> arrangement) {
    this.types = types;
    this.arrangement = arrangement;
    panel.add(name);
    panel.add(type);
    panel.setOpaque(false);
    panel.setToolTipText("Click to sort. Shift+click selects the column");
    panel.setBorder(
        BorderFactory.createCompoundBorder(
            BorderFactory.createMatteBorder(0, 0, 1, 1, Theme.LINE.color()),
            BorderFactory.createEmptyBorder(
                Widgets.px(3), Widgets.px(7), Widgets.px(3), Widgets.px(7))));
    name.setForeground(Theme.INK.color());
    type.setForeground(Theme.FAINT.color());
    type.setFont(UIManager.getFont("small.font"));
  }

  @Override
  public Component getTableCellRendererComponent(
      JTable table,
      @Nullable Object title,
      boolean selected,
      boolean focused,
      int row,
      int column) {
    Arrangement shown = arrangement.get();
    boolean right = NUMBERS.contains(types.get(column));
    String arrow = shown.descending() ? "Table.descendingSortIcon" : "Table.ascendingSortIcon";
    name.setText(String.valueOf(title));
    name.setIcon(shown.column() == column ? UIManager.getIcon(arrow) : null);
    name.setHorizontalTextPosition(right ? SwingConstants.RIGHT : SwingConstants.LEFT);
    name.setHorizontalAlignment(right ? SwingConstants.RIGHT : SwingConstants.LEFT);
    type.setText(types.get(column));
    type.setHorizontalAlignment(name.getHorizontalAlignment());
    return panel;
  }
}
