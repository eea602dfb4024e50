package dev.spar.ide.ui;

import dev.spar.ide.edit.Preferences;
import dev.spar.ide.edit.SafeFiles;
import dev.spar.ide.edit.ScriptFile;
import dev.spar.ide.run.Engines;
import dev.spar.parser.ScriptFormatException;
import java.io.IOException;
import java.nio.file.Path;
import javax.swing.JFrame;
import javax.swing.filechooser.FileNameExtensionFilter;

/** Saves scripts, asking first where that would lose something. */
final class Saving {
  private final JFrame frame;
  private final Engines engines;
  private final Preferences preferences;

  Saving(JFrame frame, Engines engines, Preferences preferences) {
    this.frame = frame;
    this.engines = engines;
    this.preferences = preferences;
  }

  /** Tells whether it was saved. */
  boolean save(ScriptTab tab) {
    ScriptFile file = tab.document.file();
    if (file == null) {
      return saveAs(tab);
    }
    String loss = file.loss();
    int answer =
        loss == null ? 1 : Dialogs.ask(frame, "Save", loss, "Save as…", "Overwrite", "Cancel");
    return answer == 0 ? saveAs(tab) : answer == 1 && write(tab, file);
  }

  boolean saveAs(ScriptTab tab) {
    ScriptFile file = tab.document.file();
    Path proposed =
        file == null
            ? engines.home().resolve("script")
            : file.path().resolveSibling(file.name().replaceFirst("\\.[^.]*$", ""));
    Path chosen =
        Dialogs.chooseTarget(
            frame,
            "Save as",
            proposed,
            new FileNameExtensionFilter("Text script (.spl)", "spl"),
            new FileNameExtensionFilter("Binary script (.splx)", "splx", "dfx"));
    return chosen != null && write(tab, new ScriptFile(chosen, engines.charset()));
  }

  private boolean write(ScriptTab tab, ScriptFile file) {
    tab.formula.commit();
    try {
      tab.document.saveTo(file);
      preferences.addRecent(file.path());
      return true;
    } catch (IOException e) {
      Dialogs.tell(frame, "Save", file.name() + " was not saved: " + SafeFiles.reason(e) + ".");
    } catch (ScriptFormatException e) {
      Dialogs.tell(
          frame,
          "Save",
          file.name() + " was not saved: " + e.getMessage() + ".\nA .splx file can hold it.");
    }
    return false;
  }

  /** Asks what to do with unsaved edits, and tells whether they are saved or given up. */
  boolean settle(ScriptTab tab) {
    int answer =
        Dialogs.ask(
            frame,
            "Unsaved changes",
            "Save the changes to " + tab.document.name() + "?",
            "Save",
            "Discard",
            "Cancel");
    return answer == 0 ? save(tab) : answer == 1;
  }
}
