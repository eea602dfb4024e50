package dev.spar.ide.ui;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.api.Rows;
import dev.spar.chart.ChartKind;
import dev.spar.ide.run.ChartColumns;
import dev.spar.ide.run.Debugger;
import dev.spar.ide.run.ValueTable;
import dev.spar.ide.run.ValueText;
import java.awt.BorderLayout;
import java.awt.GridLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.swing.Box;
import javax.swing.ButtonGroup;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JToggleButton;
import javax.swing.JToolBar;
import javax.swing.SwingConstants;
import javax.swing.SwingUtilities;
import javax.swing.filechooser.FileNameExtensionFilter;
import org.jspecify.annotations.Nullable;

/** Shows one value, and the way down to it from the cell that holds it. */
final class ValuePane {
  private static final int PREVIEW_ROWS = 1000;
  private static final int LONGEST_TEXT = 100_000;

  private record Level(String name, @Nullable Object value) {}

  final JPanel panel = new JPanel(new BorderLayout());
  private final JPanel body = new JPanel(new BorderLayout());
  private final JToolBar trail = Widgets.toolbar();
  private final JLabel summary = Widgets.padded(Widgets.faintLabel(""), 0, 6);
  private final JButton export = Widgets.button("Export…", this::export);
  private final JToggleButton asTable = new JToggleButton("Table");
  private final Map<ChartKind, JToggleButton> asChart = new EnumMap<>(ChartKind.class);
  private final ButtonGroup group = new ButtonGroup();
  private final ValueGrid grid = new ValueGrid(this::open);
  private final List<Level> levels = new ArrayList<>();
  private final Map<String, List<?>> previewed = new HashMap<>();
  private final Debugger debugger;
  private final Supplier<Path> home;
  private final Consumer<String> exported;

  /** Counts what was shown, so that a preview which arrives late is dropped. */
  private int shown;

  ValuePane(Debugger debugger, Supplier<Path> home, Consumer<String> exported) {
    this.debugger = debugger;
    this.home = home;
    this.exported = exported;
    summary.setName("summary");
    JToolBar views = Widgets.toolbar(asTable);

    group.add(asTable);
    asTable.addActionListener(event -> setBody(grid.pane));
    for (ChartKind kind : ChartKind.values()) {
      JToggleButton button = new JToggleButton(kind.title());
      button.setToolTipText("Select columns first to choose what is plotted");
      button.addActionListener(event -> chart(kind));
      group.add(button);
      views.add(button);
      asChart.put(kind, button);
    }
    views.add(Box.createHorizontalGlue());
    views.add(export);
    JPanel head = new JPanel(new GridLayout(2, 1));
    head.add(trail);
    head.add(views);
    panel.add(head, BorderLayout.NORTH);
    panel.add(body);
  }

  void show(String name, @Nullable Object value) {
    levels.clear();
    open(name, value);
  }

  /** Says why there is no value to show. */
  void showNote(String name, String note) {
    levels.clear();
    levels.add(new Level(name, null));
    begin("");
    setBody(note(note));
  }

  /** The first rows of a cursor that was previewed under this name. */
  List<?> previewed(String name) {
    return previewed.getOrDefault(name, List.of());
  }

  private void open(String name, @Nullable Object value) {
    levels.add(new Level(name, value));
    begin(ValueText.kind(value));
    export.setEnabled(ValueText.isNested(value));
    if (value instanceof Rows cursor) {
      preview(name, cursor);
    } else if (value instanceof List<?> none
        && none.isEmpty()
        && ValueTable.fieldsOf(none).isEmpty()) {
      setBody(note("The sequence is empty."));
    } else if (value instanceof List<?> members) {
      showTable(ValueTable.of(members));
    } else if (value instanceof Map<?, ?> fields) {
      showTable(ValueTable.of(fields));
    } else {
      String text = ValueText.flat(value);
      showText(
          text.length() <= LONGEST_TEXT
              ? text
              : text.substring(0, LONGEST_TEXT)
                  + "\n… "
                  + ValueText.count(text.length(), "character")
                  + " in all");
    }
  }

  private void begin(String kind) {
    shown++;
    summary.setText(kind);
    group.clearSelection();
    asTable.setEnabled(false);
    asChart.values().forEach(button -> button.setEnabled(false));
    export.setEnabled(false);
    trail.removeAll();
    for (int i = 0; i < levels.size(); i++) {
      int depth = i;
      JButton link = Widgets.button(levels.get(i).name, () -> backTo(depth));
      link.putClientProperty(
          FlatClientProperties.STYLE,
          i == levels.size() - 1 ? "font: bold" : "foreground: $Component.linkColor");
      trail.add(Widgets.faintLabel(i == 0 ? "" : "›"));
      trail.add(link);
    }
    trail.add(summary);
    SwingUtilities.updateComponentTreeUI(summary);
    trail.revalidate();
    trail.repaint();
  }

  private void backTo(int depth) {
    Level level = levels.get(depth);
    if (level.value != null) {
      levels.subList(depth, levels.size()).clear();
      open(level.name, level.value);
    }
  }

  private void preview(String name, Rows cursor) {
    int request = shown;
    setBody(note("Reading the first rows…"));
    debugger.preview(
        cursor,
        PREVIEW_ROWS,
        first -> {
          previewed.put(name, first);
          if (request == shown && first.isEmpty()) {
            setBody(note("The cursor is at its end."));
          } else if (request == shown) {
            summary.setText(
                "cursor, "
                    + (first.size() < PREVIEW_ROWS ? "" : "first ")
                    + ValueText.count(first.size(), "row")
                    + ", not consumed");
            showTable(ValueTable.of(first));
          }
        },
        failure -> {
          if (request == shown) {
            showText(String.valueOf(failure.getMessage()));
          }
        });
  }

  private void showTable(ValueTable table) {
    grid.show(table);
    asTable.setEnabled(true);
    asTable.setSelected(true);
    asChart.values().forEach(button -> button.setEnabled(table.rows() > 0));
    setBody(grid.pane);
  }

  private void showText(String text) {
    JTextArea view = Widgets.textView();
    view.setName("text");
    view.setLineWrap(true);
    view.setText(text);
    setBody(Widgets.scrolled(view));
  }

  private void chart(ChartKind kind) {
    ChartColumns data = grid.chartColumns();
    setBody(
        data.series().isEmpty()
            ? note("There is no column of numbers to plot.")
            : ChartView.of(kind, data));
  }

  private static JComponent note(String text) {
    JLabel label = Widgets.faintLabel(text);
    label.setHorizontalAlignment(SwingConstants.CENTER);
    JPanel paper = new JPanel(new BorderLayout());
    paper.putClientProperty(FlatClientProperties.STYLE, "background: $Table.background");
    paper.add(label);
    return paper;
  }

  private void setBody(JComponent view) {
    if (view.getParent() == null) {
      body.removeAll();
      body.add(view);
      body.revalidate();
      body.repaint();
    }
  }

  /** The table is out of the window while a chart or a text is in it, and so misses a new look. */
  void themeChanged() {
    SwingUtilities.updateComponentTreeUI(grid.pane);
  }

  private void export() {
    Level level = levels.get(levels.size() - 1);
    Path file =
        Dialogs.chooseTarget(
            panel,
            "Export",
            home.get().resolve(levels.get(0).name),
            new FileNameExtensionFilter("CSV (.csv)", "csv"),
            new FileNameExtensionFilter("Excel (.xlsx)", "xlsx"));
    if (file != null) {
      debugger.export(
          level.value,
          file,
          written -> exported.accept(written.toString()),
          failure ->
              Dialogs.tell(
                  panel,
                  "Export",
                  "Nothing was exported: " + Marks.sentence(failure.reason(), failure.hint())));
    }
  }
}
