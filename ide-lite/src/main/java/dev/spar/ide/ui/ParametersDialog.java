package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import dev.spar.api.JavaValues;
import dev.spar.api.ScriptParameter;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.run.ParameterTypes;
import dev.spar.ide.run.ValueText;
import dev.spar.parser.Parameter;
import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Dimension;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import javax.swing.DefaultCellEditor;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.JTextField;
import javax.swing.table.DefaultTableCellRenderer;
import javax.swing.table.DefaultTableModel;
import org.jspecify.annotations.Nullable;

/** Edits a script's parameters and their values, which are saved with it. */
final class ParametersDialog {
  private static final int SPARE_ROWS = 6;

  private final Sheet sheet;
  private final Map<String, ScriptParameter> declared;
  private final List<Parameter> parameters;
  private final DefaultTableModel model =
      new DefaultTableModel(new String[] {"Name", "Value", "Read as"}, 0) {
        @Override
        public boolean isCellEditable(int row, int column) {
          return column < 2;
        }

        @Override
        public Object getValueAt(int row, int column) {
          return column < 2 ? super.getValueAt(row, column) : readAs(parameter(row));
        }
      };
  private final JTable table = new JTable(model);

  private ParametersDialog(Sheet sheet) {
    this.sheet = sheet;
    parameters = sheet.grid().parameters();
    declared = ParameterTypes.of(sheet);
    parameters.forEach(
        parameter -> model.addRow(new String[] {parameter.name(), textOf(parameter)}));
    for (int i = 0; i < SPARE_ROWS; i++) {
      model.addRow(new String[] {"", ""});
    }
    model.addTableModelListener(event -> table.repaint());
    table.setName("parameters");
    table.setCellSelectionEnabled(true);
    table.changeSelection(0, parameters.isEmpty() ? 0 : 1, false, false);
    table.setDefaultRenderer(Object.class, Widgets.plain(new DefaultTableCellRenderer()));
    table.putClientProperty("terminateEditOnFocusLost", true);
    table.setDefaultEditor(Object.class, replacingEditor());
    table.getTableHeader().setReorderingAllowed(false);
    table.setPreferredScrollableViewportSize(
        new Dimension(px(480), table.getRowHeight() * Math.min(12, model.getRowCount())));
  }

  /** As in a spreadsheet, typing replaces what the cell held. */
  private static DefaultCellEditor replacingEditor() {
    JTextField field = Widgets.padded(new JTextField(), 0, 6);
    return new DefaultCellEditor(field) {
      @Override
      public Component getTableCellEditorComponent(
          JTable owner, Object value, boolean selected, int row, int column) {
        field.setText(String.valueOf(value));
        field.selectAll();
        return field;
      }
    };
  }

  /** Gives the new parameters, or null if the dialog was cancelled. */
  static @Nullable List<Parameter> edit(Component parent, Sheet sheet) {
    ParametersDialog dialog = new ParametersDialog(sheet);
    JPanel form = new JPanel(new BorderLayout(0, px(8)));
    form.add(new JScrollPane(dialog.table));
    form.add(
        Widgets.faintLabel("Clear a name to remove it. A cell /@declare NAME TYPE fixes a type."),
        BorderLayout.SOUTH);
    return Dialogs.confirm(parent, "Parameters", form, dialog.table, dialog::flaw)
        ? dialog.edited()
        : null;
  }

  private static String textOf(Parameter parameter) {
    Object value = parameter.value();
    return Objects.requireNonNullElse(parameter.text(), value == null ? "" : ValueText.flat(value));
  }

  private String readAs(Parameter parameter) {
    ScriptParameter declaration = declared.get(parameter.name());
    if (declaration != null) {
      return declaration.type() + (declaration.required() ? ", required" : "");
    }
    Object value =
        parameter.text() == null ? parameter.value() : JavaValues.constant(parameter.text());
    return parameter.name().isEmpty() ? "" : value == null ? "null" : ValueText.kind(value);
  }

  /** A value that was not retyped keeps its exact type. */
  private Parameter parameter(int row) {
    String name = String.valueOf(model.getValueAt(row, 0)).strip();
    String text = String.valueOf(model.getValueAt(row, 1));
    Parameter old = row < parameters.size() ? parameters.get(row) : null;
    return old != null && textOf(old).equals(text)
        ? new Parameter(name, old.text(), old.value())
        : new Parameter(name, text.isEmpty() ? null : text, null);
  }

  private List<Parameter> edited() {
    return IntStream.range(0, model.getRowCount())
        .mapToObj(this::parameter)
        .filter(parameter -> !parameter.name().isEmpty())
        .toList();
  }

  private @Nullable String flaw() {
    if (table.isEditing()) {
      table.getCellEditor().stopCellEditing();
    }
    Set<String> names = new HashSet<>();
    for (Parameter parameter : edited()) {
      if (!names.add(parameter.name())) {
        return "There are two parameters named " + parameter.name() + ".";
      }
    }
    return ParameterTypes.flawIn(sheet.withParameters(edited()).grid());
  }
}
