package dev.spar.ide.ui;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.TextSearch;
import dev.spar.ide.run.ValueText;
import dev.spar.parser.Address;
import java.util.List;
import javax.swing.JLabel;
import javax.swing.JTextField;
import javax.swing.JToggleButton;
import javax.swing.JToolBar;

/** Finds and replaces text in the cells. */
final class FindBar {
  private final JTextField wanted = new JTextField(14);
  private final JTextField replacement = new JTextField(14);
  private final JToggleButton matchCase = new JToggleButton("Aa");
  private final JLabel count = Widgets.padded(Widgets.faintLabel(""), 0, 6);
  private final Document document;
  private final GridView grid;
  final JToolBar panel =
      Widgets.toolbar(
          wanted,
          matchCase,
          count,
          Widgets.button("↑", () -> find(false)),
          Widgets.button("↓", () -> find(true)),
          replacement,
          Widgets.button("Replace", this::replace),
          Widgets.button("All", this::replaceAll),
          Widgets.button("✕", this::close));

  FindBar(Document document, GridView grid) {
    this.document = document;
    this.grid = grid;
    wanted.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, "Find");
    replacement.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, "Replace with");
    matchCase.setToolTipText("Match case");
    matchCase.addActionListener(event -> count());
    Widgets.onEdit(
        wanted,
        () -> {
          if (!count().contains(grid.cell())) {
            find(true);
          }
        });
    Widgets.onKey(wanted, "ENTER", () -> find(true));
    Widgets.onKey(wanted, "shift ENTER", () -> find(false));
    Widgets.onKey(replacement, "ENTER", this::replace);
    Widgets.onKey(wanted, "ESCAPE", this::close);
    Widgets.onKey(replacement, "ESCAPE", this::close);
    panel.setVisible(false);
  }

  void open() {
    panel.setVisible(true);
    wanted.selectAll();
    wanted.requestFocusInWindow();
  }

  private void close() {
    grid.table.requestFocusInWindow();
    panel.setVisible(false);
  }

  private TextSearch search() {
    return new TextSearch(wanted.getText(), matchCase.isSelected());
  }

  private List<Address> count() {
    List<Address> matches = search().matches(document.sheet());
    count.setText(wanted.getText().isEmpty() ? "" : ValueText.count(matches.size(), "cell"));
    return matches;
  }

  void find(boolean forwards) {
    count();
    grid.select(search().next(document.sheet(), grid.cell(), forwards));
  }

  private void replace() {
    replaceIn(List.of(grid.cell()));
  }

  private void replaceAll() {
    replaceIn(count());
  }

  private void replaceIn(List<Address> cells) {
    document.edit(grid.cell(), sheet -> search().replace(sheet, cells, replacement.getText()));
    find(true);
  }
}
