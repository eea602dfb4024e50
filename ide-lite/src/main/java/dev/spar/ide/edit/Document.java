package dev.spar.ide.edit;

import dev.spar.parser.Address;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A script that is open: its present sheet, its history, its breakpoints and its file. */
public final class Document {
  private static final int MOST_UNDOS = 200;

  /** A sheet, and the cell at which it was changed. */
  private record Step(Sheet sheet, Address cell) {}

  private final Deque<Step> past = new ArrayDeque<>();
  private final Deque<Step> future = new ArrayDeque<>();
  private final Set<Sheet.CellId> breakpoints = ConcurrentHashMap.newKeySet();
  private final List<Runnable> listeners = new ArrayList<>();
  private Sheet sheet;
  private @Nullable Sheet saved;
  private @Nullable ScriptFile file;

  /** The cell whose keystrokes are gathering into the latest step of the history. */
  private @Nullable Address typingIn;

  public Document(Sheet sheet, @Nullable ScriptFile file) {
    this.sheet = sheet;
    this.saved = sheet;
    this.file = file;
  }

  /** One whose text is in no file yet. */
  static Document unsaved(Sheet sheet, @Nullable ScriptFile file) {
    Document document = new Document(sheet, file);
    document.saved = null;
    return document;
  }

  public Sheet sheet() {
    return sheet;
  }

  public @Nullable ScriptFile file() {
    return file;
  }

  public String name() {
    return file == null ? "Untitled" : file.name();
  }

  public boolean isModified() {
    return sheet != saved;
  }

  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  private void changed() {
    listeners.forEach(Runnable::run);
  }

  /** Makes one step of the history; undoing it leads back to the cell. */
  public void edit(Address cell, UnaryOperator<Sheet> change) {
    Sheet next = change.apply(sheet);
    typingIn = null;
    if (next != sheet) {
      remember(cell);
      sheet = next;
      changed();
    }
  }

  private void remember(Address cell) {
    past.push(new Step(sheet, cell));
    future.clear();
    if (past.size() > MOST_UNDOS) {
      past.removeLast();
    }
  }

  /** Gives a cell its text so far. Until {@link #finishTyping}, all of these make one step. */
  public void type(Address cell, String text) {
    if (text.equals(sheet.text(cell))) {
      return;
    }
    if (!cell.equals(typingIn)) {
      remember(cell);
      typingIn = cell;
    }
    sheet = past.element().sheet.with(cell, text);
    changed();
  }

  public void finishTyping() {
    if (typingIn != null && past.element().sheet == sheet) {
      past.pop();
    }
    typingIn = null;
  }

  public void cancelTyping() {
    if (typingIn != null) {
      typingIn = null;
      sheet = past.pop().sheet;
      changed();
    }
  }

  /** Gives the cell where the change was, or null if there was none. */
  public @Nullable Address undo() {
    return travel(past, future);
  }

  public @Nullable Address redo() {
    return travel(future, past);
  }

  private @Nullable Address travel(Deque<Step> from, Deque<Step> to) {
    finishTyping();
    Step step = from.poll();
    if (step == null) {
      return null;
    }
    to.push(new Step(sheet, step.cell));
    sheet = step.sheet;
    changed();
    return step.cell;
  }

  /** A live view, which a running script may read. */
  public Set<Sheet.CellId> breakpoints() {
    return Collections.unmodifiableSet(breakpoints);
  }

  /** Only code can have one. */
  public void toggleBreakpoint(Address cell) {
    Sheet.CellId id = sheet.id(cell);
    if (id != null && !breakpoints.remove(id) && sheet.grid().cell(cell).kind().isCode()) {
      breakpoints.add(id);
    }
  }

  /**
   * Writes the sheet, and makes the file its own.
   *
   * @throws dev.spar.parser.ScriptFormatException if the file's format cannot hold it
   */
  public void saveTo(ScriptFile target) throws IOException {
    finishTyping();
    target.write(sheet.grid());
    file = target;
    saved = sheet;
    changed();
  }
}
