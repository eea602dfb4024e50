package dev.spar.ide.ui;

import dev.spar.api.JavaValues;
import dev.spar.api.Reference;
import dev.spar.api.Rows;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Background;
import dev.spar.ide.edit.Completion;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.edit.Sheet.CellId;
import dev.spar.ide.run.Debugger;
import dev.spar.ide.run.Debugger.State;
import dev.spar.ide.run.Engines;
import dev.spar.ide.run.NamedConnection;
import dev.spar.ide.run.PlanRun;
import dev.spar.ide.run.RemoteRun;
import dev.spar.ide.run.ValueTable;
import dev.spar.ide.run.ValueText;
import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import dev.spar.parser.ScriptFormatException;
import java.awt.BorderLayout;
import java.awt.EventQueue;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import org.jspecify.annotations.Nullable;

/** One open script: its editor, its panes, and the running of it. */
final class ScriptTab implements Debugger.Listener {

  final Document document;
  final Debugger debugger;
  final GridView grid;
  final FormulaBar formula;
  final FindBar find;
  final JSplitPane panel;
  private final Engines engines;
  private final Runnable changed;
  private final Marks marks = new Marks();
  private final MessageList output = new MessageList("output", this::goTo);
  private final ProblemList problems;
  private final JTextArea plan = Widgets.textView();
  private final JScrollPane planPane = Widgets.scrolled(plan);
  private final JTabbedPane messages = new JTabbedPane();
  private final ValuePane value;
  private @Nullable Address shownCell;
  private @Nullable CellId shownId;

  /** The cell whose value a run put in the pane, until the user turns to another. */
  private @Nullable CellId reached;

  private String outcome = "";
  private long startedAt;
  private long ranUntilPause;

  /** Cancels the run on a server, or the run for a plan, while there is one. */
  private @Nullable Runnable sideRun;

  /**
   * The listener is told whenever the tab's title, status or possible commands may have changed.
   */
  ScriptTab(
      Document document,
      Engines engines,
      Supplier<@Nullable Reference> reference,
      Runnable changed) {
    this.document = document;
    this.engines = engines;
    this.changed = changed;
    debugger = new Debugger(this::engine, document.breakpoints(), EventQueue::invokeLater, this);
    grid = new GridView(document, new CellPainter(document, debugger, marks));
    value = new ValuePane(debugger, engines::home, this::exported);
    formula = new FormulaBar(document, grid, marks, reference, new KnownNames());
    find = new FindBar(document, grid);
    problems = new ProblemList(document, engines, marks, this::goTo, this::checked);
    JPanel editor = new JPanel(new BorderLayout());
    editor.add(formula.panel, BorderLayout.NORTH);
    editor.add(grid.pane);
    editor.add(find.panel, BorderLayout.SOUTH);
    messages.addTab("Output", output.pane);
    messages.addTab("Problems", problems.list.pane);
    messages.addTab("Plan", planPane);
    plan.setName("plan");
    plan.setText("Run › Explain shows the optimised plan here.");
    panel =
        Widgets.split(
            JSplitPane.HORIZONTAL_SPLIT,
            Widgets.split(JSplitPane.VERTICAL_SPLIT, editor, messages, 0.77),
            value.panel,
            0.56);

    document.onChange(this::edited);
    grid.onSelection(this::selected);
    Widgets.onClick(grid.table, 1, point -> selected());
    showValue();
  }

  private Spar engine() {
    return engines.open(
        output::print,
        notice -> EventQueue.invokeLater(() -> output.add(notice, Theme.WARNING, null)));
  }

  private void edited() {
    grid.refresh();
    formula.refresh();
    if (!Objects.equals(shownId, document.sheet().id(inspected()))) {
      showValue();
    }

    changed.run();
  }

  private Address inspected() {
    return Objects.requireNonNullElse(document.sheet().address(reached), grid.cell());
  }

  /** Shows a cell and its value. The selection stays, since it is where the user will type next. */
  private void point(@Nullable CellId cell) {
    reached = cell;
    grid.reveal(document.sheet().address(cell));
  }

  /** Puts a formula into the selected cell if that is blank, and else below the script. */
  void add(String text) {
    formula.commit();
    Sheet sheet = document.sheet();
    int lastRow = sheet.filled().stream().mapToInt(Address::row).max().orElse(0);
    Address cell = sheet.text(grid.cell()).isEmpty() ? grid.cell() : new Address(lastRow + 1, 1);
    document.edit(cell, old -> old.with(cell, text));
    grid.select(cell);
    grid.table.requestFocusInWindow();
  }

  private void selected() {
    reached = null;
    formula.refresh();
    // The row and the column change one after the other, and the cell between is not wanted.
    EventQueue.invokeLater(
        () -> {
          if (!grid.cell().equals(shownCell)) {
            showValue();
          }
        });
  }

  private void goTo(Sheet.CellId cell) {
    grid.select(document.sheet().address(cell));
    selected();
    grid.table.requestFocusInWindow();
  }

  private void checked(int count) {
    messages.setTitleAt(1, count == 0 ? "Problems" : "Problems (" + count + ")");
    formula.refresh();
    grid.table.repaint();
  }

  private void exported(String file) {
    output.add("Exported " + file, Theme.FAINT, null);
    messages.setSelectedComponent(output.pane);
  }

  private void showValue() {
    Address cell = inspected();
    Sheet sheet = document.sheet();
    Cell.Kind kind = sheet.kind(cell);
    shownCell = cell;
    shownId = sheet.id(cell);
    if (debugger.state() == State.RUNNING) {
      value.showNote(cell.toString(), "Running…");
    } else if (marks.hasFailed(sheet, cell)) {
      value.showNote(cell.toString(), "This cell failed. The output says why.");
    } else if (debugger.hasValue(sheet.id(cell))
        && (kind != Cell.Kind.EXECUTION || debugger.value(sheet.id(cell)) != null)) {
      value.show(cell.toString(), debugger.value(sheet.id(cell)));
    } else if (kind == Cell.Kind.CONSTANT) {
      value.show(cell.toString(), JavaValues.constant(sheet.grid().cell(cell).text()));
    } else if (document.file() == null && !document.isModified()) {
      value.showNote(cell.toString(), "Type a formula, such as =T(\"orders.csv\"), and press F9.");
    } else {
      value.showNote(
          cell.toString(),
          kind.isCode() && kind != Cell.Kind.EXECUTION
              ? "This cell has not run."
              : "This cell has no value.");
    }
  }

  void showVariables() {
    value.show("Variables", debugger.variables());
    shownCell = null;
  }

  void themeChanged() {
    value.themeChanged();
    formula.refresh();
    showValue();
  }

  /** Gives a command to the debugger. One that starts the script afresh clears the output. */
  void debug(boolean fromStart, Consumer<Sheet> command) {
    formula.commit();
    if (debugger.state() == State.IDLE && fromStart) {
      output.clear();
    }
    marks.clearFailure();
    reached = null;
    startedAt =
        System.nanoTime() - (fromStart && debugger.state() == State.PAUSED ? ranUntilPause : 0);
    command.accept(document.sheet());
  }

  @Override
  public void stateChanged() {
    if (debugger.state() == State.PAUSED) {
      ranUntilPause = System.nanoTime() - startedAt;
      point(debugger.finished() != null ? debugger.finished() : debugger.current());
      grid.reveal(document.sheet().address(debugger.current()));
    }
    refreshRun();
  }

  @Override
  public void inspecting() {
    changed.run();
  }

  @Override
  public void ended(@Nullable SparException failure, boolean stopped) {
    outcome = stopped ? "Stopped" : failure != null ? "Failed" : "Finished in " + elapsed();
    if (failure != null) {
      Sheet ran = debugger.loaded();
      Address cell =
          failure.script().isEmpty()
              ? Address.parse(failure.cell())
              : ran.address(debugger.lastStarted());
      if (cell != null) {
        marks.setFailure(ran, cell, failure);
      }
      showFailure(String.valueOf(failure.getMessage()), cell == null ? null : ran.id(cell));
    } else if (!stopped) {
      point(debugger.resultCell());
    }
    refreshRun();
  }

  private void showFailure(String message, @Nullable CellId cell) {
    output.add(message, Theme.ERROR, cell);
    messages.setSelectedComponent(output.pane);
    point(cell);
  }

  private void refreshRun() {
    showValue();
    formula.refresh();
    grid.table.repaint();
    changed.run();
  }

  private String elapsed() {
    return ValueText.duration(System.nanoTime() - startedAt);
  }

  void runOn(NamedConnection server) {
    formula.commit();
    Sheet sheet = document.sheet();
    RemoteRun run = new RemoteRun(server, sheet.grid());
    output.clear();
    aside(
        "Running on " + server.name(),
        run::cancel,
        () -> {
          try {
            RemoteRun.Outcome results = run.run();
            return () -> showRemote(server, results);
          } catch (SQLException | ScriptFormatException e) {
            String message = String.valueOf(e.getMessage());
            Address cell = RemoteRun.cellOf(message);
            return () -> {
              outcome = run.isCancelled() ? "Stopped" : "Failed on " + server.name();
              if (!run.isCancelled()) {
                showFailure(message, cell == null ? null : sheet.id(cell));
              }
            };
          }
        });
  }

  private void showRemote(NamedConnection server, RemoteRun.Outcome results) {
    outcome = "Finished on " + server.name() + " in " + elapsed();
    if (results.cut()) {
      output.add(
          "Only the first " + ValueText.count(RemoteRun.MOST_ROWS, "row") + " were fetched.",
          Theme.WARNING,
          null);
    }
    List<?> tables = results.tables();
    value.show("Result", tables.isEmpty() ? null : tables.size() == 1 ? tables.get(0) : tables);
  }

  void explain() {
    formula.commit();
    messages.setSelectedComponent(planPane);
    JSplitPane split = (JSplitPane) messages.getParent();
    split.setDividerLocation(Math.min(split.getDividerLocation(), split.getHeight() * 2 / 5));
    PlanRun run = new PlanRun(this::engine, document.sheet().grid());
    aside(
        "Explaining",
        run::cancel,
        () -> {
          String text = run.run();
          return () -> {
            outcome = "Explained in " + elapsed();
            plan.setText(text);
            plan.setCaretPosition(0);
          };
        });
  }

  /** Does work in the background, and then what that gives on the event thread. */
  private void aside(String doing, Runnable cancel, Supplier<Runnable> work) {
    sideRun = cancel;
    outcome = doing;
    startedAt = System.nanoTime();
    changed.run();
    Background.once(
        () -> {
          try {
            EventQueue.invokeLater(work.get());
          } finally {
            EventQueue.invokeLater(
                () -> {
                  sideRun = null;
                  changed.run();
                });
          }
        });
  }

  void stop() {
    if (sideRun != null) {
      sideRun.run();
    } else {
      debugger.stop();
    }
  }

  boolean isRunning() {
    return sideRun != null || debugger.state() == State.RUNNING;
  }

  boolean isBusy() {
    return sideRun != null || debugger.isBusy();
  }

  String status() {
    Address cell = document.sheet().address(debugger.current());
    if (sideRun != null) {
      return outcome + " · " + elapsed();
    }
    return switch (debugger.state()) {
      case RUNNING -> "Running " + (cell == null ? "" : cell + " ") + "· " + elapsed();
      case PAUSED ->
          "Paused"
              + (cell == null ? "" : " before " + cell)
              + (debugger.loaded().equals(document.sheet())
                  ? ""
                  : " · edits count from the next run");
      case IDLE -> debugger.isBusy() ? "Reading…" : outcome;
    };
  }

  void close() {
    problems.close();
    stop();
    debugger.close();
  }

  private final class KnownNames implements Completion.Known {
    @Override
    public List<String> fields(String holder, List<String> path) {
      Address cell = Address.parse(holder);
      Object held =
          cell == null
              ? debugger.variables().get(holder)
              : debugger.value(document.sheet().id(cell));
      return ValueTable.fieldsOf(held instanceof Rows ? value.previewed(holder) : held, path);
    }

    @Override
    public Path home() {
      return engines.home();
    }

    @Override
    public Collection<String> variables() {
      return debugger.variables().keySet();
    }
  }
}
