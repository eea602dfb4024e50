package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.edit.Sheet.CellId;
import java.awt.EventQueue;
import java.util.List;
import java.util.function.Consumer;
import javax.swing.DefaultListCellRenderer;
import javax.swing.DefaultListModel;
import javax.swing.JList;
import javax.swing.JScrollPane;
import org.jspecify.annotations.Nullable;

/** Lines of output, errors or problems. A click on one that has a cell goes there. */
final class MessageList {
  record Line(String text, Theme ink, @Nullable CellId cell) {
    @Override
    public String toString() {
      return text;
    }
  }

  private static final int MOST_LINES = 10_000;
  private static final int LONGEST_LINE = 2000;

  private final DefaultListModel<Line> lines = new DefaultListModel<>();
  private final JList<Line> list = Widgets.padded(new JList<>(lines), 4, 4);
  final JScrollPane pane = Widgets.scrolled(list);

  /** What scripts have printed and the window has not yet shown. */
  private final StringBuilder printed = new StringBuilder();

  private boolean lastLineIsOpen;

  MessageList(String name, Consumer<Sheet.CellId> goTo) {
    list.setName(name);
    list.putClientProperty(FlatClientProperties.STYLE_CLASS, "monospaced");
    list.setFixedCellHeight(px(20));
    list.setFixedCellWidth(1);
    DefaultListCellRenderer label = Widgets.plain(new DefaultListCellRenderer());
    list.setCellRenderer(
        (owner, line, index, selected, focused) -> {
          label.getListCellRendererComponent(owner, line.text, index, selected, false);
          label.setForeground(line.ink.color());
          return label;
        });
    Runnable follow =
        () -> {
          Line line = list.getSelectedValue();
          if (line != null && line.cell != null) {
            goTo.accept(line.cell);
          }
        };
    Widgets.onClick(list, 1, point -> follow.run());
    Widgets.onKey(list, "ENTER", follow);
  }

  /** Any thread may call it, as fast as it likes: the window takes what has gathered. */
  void print(String text) {
    synchronized (printed) {
      if (printed.isEmpty()) {
        EventQueue.invokeLater(this::takePrinted);
      }
      printed.append(text);
      if (printed.length() > 200 * MOST_LINES) {
        printed.delete(0, printed.length() - 100 * MOST_LINES);
      }
    }
  }

  private void takePrinted() {
    String text;
    synchronized (printed) {
      text = printed.toString();
      printed.setLength(0);
    }
    if (!text.isEmpty()) {
      append((lastLineIsOpen ? lines.remove(lines.size() - 1).text : "") + text, Theme.INK, null);
      lastLineIsOpen = !text.endsWith("\n");
    }
  }

  void add(String text, Theme ink, @Nullable CellId cell) {
    takePrinted();
    lastLineIsOpen = false;
    append(text, ink, cell);
  }

  private void append(String text, Theme ink, @Nullable CellId cell) {
    List<Line> added =
        text.lines()
            .map(
                line -> line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "…" : line)
            .map(line -> new Line(line.replace("\t", "    "), ink, cell))
            .toList();
    int longest = added.stream().mapToInt(line -> line.text.length()).max().orElse(0);
    list.setFixedCellWidth(
        Math.max(
            list.getFixedCellWidth(),
            (longest + 2) * list.getFontMetrics(list.getFont()).charWidth('0')));
    lines.addAll(added);
    if (lines.size() > MOST_LINES) {
      lines.removeRange(0, lines.size() - MOST_LINES);
      lines.add(0, new Line("… earlier lines are not kept", Theme.FAINT, null));
    }
    list.ensureIndexIsVisible(lines.size() - 1);
  }

  void clear() {
    takePrinted();
    lines.clear();
    lastLineIsOpen = false;
    list.setFixedCellWidth(1);
  }
}
