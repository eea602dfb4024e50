package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import dev.spar.ide.edit.Clips;
import java.awt.Component;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.SwingUtilities;
import javax.swing.filechooser.FileNameExtensionFilter;
import org.jspecify.annotations.Nullable;

/** Questions, forms and the choice of a file, each in a modal dialog. */
final class Dialogs {
  private Dialogs() {}

  /** Asks a question, and gives the number of the answer; -1 if the dialog was closed. */
  static int ask(Component parent, String title, String question, String... answers) {
    return JOptionPane.showOptionDialog(
        parent,
        paragraph(question),
        title,
        JOptionPane.DEFAULT_OPTION,
        JOptionPane.WARNING_MESSAGE,
        null,
        answers,
        answers[0]);
  }

  static void tell(Component parent, String title, String message) {
    ask(parent, title, message, "OK");
  }

  private static JLabel paragraph(String text) {
    return new JLabel(
        "<html><body width='" + px(380) + "'>" + Clips.escaped(text).replace("\n", "<br>"));
  }

  /** Shows a form until it is cancelled, or is accepted and has no flaw. */
  static boolean confirm(
      Component parent,
      String title,
      JComponent form,
      JComponent focused,
      Supplier<@Nullable String> flaw) {
    while (isAccepted(parent, title, form, focused)) {
      String found = flaw.get();
      if (found == null) {
        return true;
      }
      tell(parent, title, found);
    }
    return false;
  }

  private static boolean isAccepted(
      Component parent, String title, JComponent form, JComponent focused) {
    JOptionPane pane =
        new JOptionPane(form, JOptionPane.PLAIN_MESSAGE, JOptionPane.OK_CANCEL_OPTION) {
          @Override
          public void selectInitialValue() {
            super.selectInitialValue();
            focused.requestFocusInWindow();
          }
        };
    JDialog dialog = pane.createDialog(parent, title);
    dialog.setVisible(true);
    dialog.dispose();
    return Integer.valueOf(JOptionPane.OK_OPTION).equals(pane.getValue());
  }

  /** Asks for a file to write. A name without one of the filters' endings gets the chosen one's. */
  static @Nullable Path chooseTarget(
      Component parent, String title, Path proposed, FileNameExtensionFilter... filters) {
    JFileChooser chooser = new JFileChooser();
    chooser.setDialogTitle(title);
    chooser.setAcceptAllFileFilterUsed(false);
    Arrays.stream(filters).forEach(chooser::addChoosableFileFilter);
    chooser.setSelectedFile(proposed.toFile());
    while (chooser.showSaveDialog(SwingUtilities.getRoot(parent)) == JFileChooser.APPROVE_OPTION) {
      File named = chooser.getSelectedFile();
      String ending = ((FileNameExtensionFilter) chooser.getFileFilter()).getExtensions()[0];
      File file =
          Arrays.stream(filters).anyMatch(filter -> filter.accept(named))
              ? named
              : new File(named + "." + ending);
      if (!file.exists()
          || ask(parent, title, file.getName() + " already exists.", "Cancel", "Replace") == 1) {
        return file.toPath();
      }
    }
    return null;
  }
}
