package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.api.Reference;
import dev.spar.ide.edit.Clips;
import java.awt.BorderLayout;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import javax.swing.JDialog;
import javax.swing.JEditorPane;
import javax.swing.JFrame;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextField;
import javax.swing.WindowConstants;

/** The reference entries of functions, and a window to look them up in. */
final class FunctionHelp {
  private FunctionHelp() {}

  static String html(List<Reference.Form> forms) {
    StringBuilder html = new StringBuilder();
    for (Reference.Form form : forms) {
      html.append("<div style='margin-bottom:10'><b>")
          .append(inked(Theme.FUNCTION, form.title()))
          .append("</b><br>")
          .append(Clips.escaped(form.doc()));
      for (Reference.Option option : form.options()) {
        html.append("<br>")
            .append(inked(Theme.OPTION, "@" + option.letter()))
            .append(" ")
            .append(Clips.escaped(option.doc()));
      }
      for (Reference.Example example : form.examples()) {
        html.append("<br>").append(inked(Theme.FAINT, example.spl() + "  →  " + example.gives()));
      }
      html.append("</div>");
    }
    return html.toString();
  }

  private static String inked(Theme ink, String text) {
    return "<font color='" + ink.hex() + "'>" + Clips.escaped(text) + "</font>";
  }

  static void show(JFrame owner, Reference reference) {
    JTextField search = new JTextField();
    search.putClientProperty(
        FlatClientProperties.PLACEHOLDER_TEXT, "Search names and descriptions");
    JList<String> names = new JList<>();
    names.setFixedCellWidth(px(140));
    JEditorPane entry = Widgets.padded(new JEditorPane("text/html", ""), 4, 10);
    entry.setEditable(false);
    entry.putClientProperty(JEditorPane.HONOR_DISPLAY_PROPERTIES, true);
    names.addListSelectionListener(
        event -> {
          entry.setText(
              names.isSelectionEmpty()
                  ? ""
                  : "<html>" + html(reference.forms(names.getSelectedValue())));
          entry.setCaretPosition(0);
        });
    Runnable filter =
        () -> {
          String wanted = search.getText().strip().toLowerCase(Locale.ROOT);
          names.setListData(
              reference.names().stream()
                  .filter(name -> !name.isEmpty())
                  .filter(
                      name ->
                          name.toLowerCase(Locale.ROOT).contains(wanted)
                              || reference.forms(name).stream()
                                  .anyMatch(
                                      form -> form.doc().toLowerCase(Locale.ROOT).contains(wanted)))
                  .sorted(
                      Comparator.comparing(
                              (String name) -> !name.toLowerCase(Locale.ROOT).startsWith(wanted))
                          .thenComparing(String.CASE_INSENSITIVE_ORDER))
                  .toArray(String[]::new));
          names.setSelectedIndex(0);
        };
    Widgets.onEdit(search, filter);
    filter.run();
    JPanel content = Widgets.padded(new JPanel(new BorderLayout(px(6), px(8))), 10, 10);
    content.add(search, BorderLayout.NORTH);
    content.add(new JScrollPane(names), BorderLayout.WEST);
    content.add(Widgets.scrolled(entry));
    JDialog dialog = new JDialog(owner, "Functions");
    Widgets.onKey(search, "ESCAPE", dialog::dispose);
    dialog.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
    dialog.setContentPane(content);
    dialog.setSize(px(760), px(520));
    dialog.setLocationRelativeTo(owner);
    dialog.setVisible(true);
  }
}
