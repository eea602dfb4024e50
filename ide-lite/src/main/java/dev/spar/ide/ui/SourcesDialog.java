package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Background;
import dev.spar.ide.edit.SafeFiles;
import dev.spar.ide.run.Engines;
import dev.spar.ide.run.NamedConnection;
import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.GridLayout;
import java.awt.Insets;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.swing.DefaultListModel;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JPasswordField;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.ListSelectionModel;
import org.jspecify.annotations.Nullable;

/** Names databases and Spar servers, and tests the connection to them. */
final class SourcesDialog {
  private final Engines engines;
  private final DefaultListModel<NamedConnection> sources = new DefaultListModel<>();
  private final JList<NamedConnection> list = new JList<>(sources);
  private final Map<String, JTextField> fields = new LinkedHashMap<>();
  private final JPanel form = new JPanel(new GridBagLayout());
  private final JTextArea verdict = new JTextArea(3, 0);
  private final JButton test = Widgets.button("Test connection", this::test);
  private final JButton remove = Widgets.button("Remove", this::remove);
  private boolean loading;

  /** Counts tests and selections, so that a late answer is dropped. */
  private int asked;

  private SourcesDialog(Engines engines) {
    this.engines = engines;
    // Those of the configuration file have no attributes here: they can be tested, not edited.
    engines
        .plain()
        .dataSources()
        .forEach(
            name -> sources.addElement(new NamedConnection(name, Map.of("configured", "true"))));
    sources.addAll(engines.sources());
    field("name", "Name", new JTextField(), "For connect(\"name\")");
    field(
        "url",
        "URL",
        new JTextField(30),
        "jdbc:postgresql://host/db, or jdbc:spl:http://host:8508");
    field("user", "User", new JTextField(), "");
    field(
        "password",
        "Password or token",
        new JPasswordField(),
        "Kept until the console closes; never saved");
    field(
        "passwordEnv",
        "or its variable",
        new JTextField(),
        "An environment variable that holds it");
    field("driver", "Driver class", new JTextField(), "Usually not needed");
    verdict.setName("verdict");
    verdict.setEditable(false);
    verdict.setOpaque(false);
    verdict.setLineWrap(true);
    verdict.setWrapStyleWord(true);
    addRow(test, verdict);
    list.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
    list.setFixedCellHeight(px(24));
    list.addListSelectionListener(event -> load());
    if (sources.isEmpty()) {
      add();
    }
    list.setSelectedIndex(0);
  }

  static void edit(Component parent, Engines engines) {
    SourcesDialog dialog = new SourcesDialog(engines);
    JPanel buttons = new JPanel(new GridLayout(1, 2, px(4), 0));
    buttons.add(Widgets.button("Add", dialog::add));
    buttons.add(dialog.remove);
    JPanel names = new JPanel(new BorderLayout(0, px(6)));
    JScrollPane list = new JScrollPane(dialog.list);
    list.setPreferredSize(new Dimension(px(150), px(150)));
    names.add(list);
    names.add(buttons, BorderLayout.SOUTH);
    JPanel whole = new JPanel(new BorderLayout(px(12), 0));
    whole.add(names, BorderLayout.WEST);
    whole.add(dialog.form);
    if (Dialogs.confirm(
        parent,
        "Data sources and servers",
        whole,
        Objects.requireNonNull(dialog.fields.get("name")),
        dialog::flaw)) {
      try {
        engines.setSources(dialog.edited());
      } catch (IOException e) {
        Dialogs.tell(
            parent,
            "Data sources",
            "They work until the console closes, but cannot be saved: "
                + SafeFiles.reason(e)
                + ".");
      }
    }
  }

  private void field(String attribute, String label, JTextField field, String placeholder) {
    field.setName(attribute);
    field.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, placeholder);
    fields.put(attribute, field);
    Widgets.onEdit(field, this::store);
    JLabel title = new JLabel(label);
    title.setLabelFor(field);
    addRow(title, field);
  }

  private void addRow(JComponent left, JComponent right) {
    GridBagConstraints place = new GridBagConstraints();
    place.gridy = form.getComponentCount() / 2;
    place.insets = new Insets(px(3), px(4), px(3), px(4));
    place.anchor = GridBagConstraints.BASELINE_LEADING;
    form.add(left, place);
    place.weightx = 1;
    place.fill = GridBagConstraints.HORIZONTAL;
    form.add(right, place);
  }

  private static boolean isConfigured(NamedConnection source) {
    return !source.get("configured").isEmpty();
  }

  private void add() {
    sources.addElement(new NamedConnection("db" + (sources.size() + 1), Map.of()));
    list.setSelectedIndex(sources.size() - 1);
  }

  private void remove() {
    sources.remove(list.getSelectedIndex());
    list.setSelectedIndex(0);
  }

  private void load() {
    NamedConnection source = list.getSelectedValue();
    boolean editable = source != null && !isConfigured(source);
    loading = true;
    fields.forEach(
        (attribute, field) -> {
          field.setText(
              source == null
                  ? ""
                  : attribute.equals("name") ? source.name() : source.get(attribute));
          field.setEnabled(editable);
        });
    loading = false;
    remove.setEnabled(editable);
    test.setEnabled(source != null);
    say(
        ++asked,
        source != null && !editable ? "It is defined in the configuration file." : "",
        Theme.FAINT);
  }

  private void store() {
    if (!loading && !list.isSelectionEmpty()) {
      Map<String, String> attributes = new HashMap<>(list.getSelectedValue().attributes());
      fields.forEach(
          (attribute, field) ->
              attributes.put(
                  attribute,
                  attribute.equals("password") ? field.getText() : field.getText().strip()));
      sources.set(
          list.getSelectedIndex(),
          new NamedConnection(Objects.requireNonNull(attributes.remove("name")), attributes));
    }
  }

  private void test() {
    NamedConnection source = list.getSelectedValue();
    int question = ++asked;
    String flaw = isConfigured(source) ? null : source.flaw();
    say(question, flaw == null ? "Connecting…" : flaw, flaw == null ? Theme.FAINT : Theme.ERROR);
    if (flaw == null) {
      Background.once(
          () -> {
            try {
              String product =
                  isConfigured(source)
                      ? engines.plain().testConnection(source.name())
                      : source.test(engines.plain());
              EventQueue.invokeLater(() -> say(question, "Connected to " + product, Theme.GO));
            } catch (SparException e) {
              EventQueue.invokeLater(
                  () -> say(question, Marks.sentence(e.reason(), e.hint()), Theme.ERROR));
            }
          });
    }
  }

  private void say(int question, String text, Theme ink) {
    if (question == asked) {
      verdict.setText(text);
      verdict.setForeground(ink.color());
    }
  }

  /** An entry with nothing filled in is dropped. */
  private List<NamedConnection> edited() {
    return Collections.list(sources.elements()).stream()
        .filter(source -> !isConfigured(source) && !source.attributes().isEmpty())
        .toList();
  }

  private @Nullable String flaw() {
    Set<String> names = new HashSet<>(engines.plain().dataSources());
    for (NamedConnection source : edited()) {
      String flaw =
          names.add(source.name()) ? source.flaw() : "Two are named " + source.name() + ".";
      if (flaw != null) {
        return flaw;
      }
    }
    return null;
  }
}
