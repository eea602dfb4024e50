package dev.spar.ide.ui;

import com.formdev.flatlaf.util.SystemInfo;
import dev.spar.ide.edit.Axis;
import dev.spar.ide.edit.Preferences;
import dev.spar.ide.run.Debugger.State;
import dev.spar.ide.run.Engines;
import dev.spar.ide.run.NamedConnection;
import dev.spar.parser.Parameter;
import java.awt.Dimension;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.swing.Action;
import javax.swing.Box;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JButton;
import javax.swing.JCheckBoxMenuItem;
import javax.swing.JComboBox;
import javax.swing.JMenu;
import javax.swing.JMenuBar;
import javax.swing.JMenuItem;
import javax.swing.JPopupMenu;
import javax.swing.JToolBar;
import javax.swing.KeyStroke;
import javax.swing.SwingConstants;
import org.jspecify.annotations.Nullable;

/** The menus and the toolbar: what each command is called, its key, and when it can be given. */
final class MenuCommands {
  private static final String HERE = "This computer";

  final JMenuBar menuBar = new JMenuBar();
  final JToolBar toolbar = Widgets.toolbar();
  private final JPopupMenu gridMenu = new JPopupMenu();
  private final JComboBox<Object> target = new JComboBox<>();
  private final Map<Action, Predicate<ScriptTab>> conditions = new HashMap<>();
  private final MainWindow window;
  private final Engines engines;
  private final Preferences preferences;
  private final Action run;

  MenuCommands(MainWindow window, Engines engines, Preferences preferences) {
    this.window = window;
    this.engines = engines;
    this.preferences = preferences;
    run = when(tab -> !tab.isRunning(), command("Run", "F9", this::run));
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    listTargets();
    target.addActionListener(event -> window.refresh());
  }

  /** The menu for a right click in a grid. */
  JPopupMenu gridMenu() {
    return gridMenu;
  }

  /** "mod" in a key is Ctrl, or Command on a Mac. */
  private Action command(String name, String key, Consumer<ScriptTab> work) {
    Action action = Widgets.action(name, () -> work.accept(window.tab()));
    action.putValue(
        Action.ACCELERATOR_KEY,
        KeyStroke.getKeyStroke(key.replace("mod", SystemInfo.isMacOS ? "meta" : "ctrl")));
    return action;
  }

  /** A command that first ends any typing. */
  private Action onGrid(String name, String key, Consumer<GridView> work) {
    return command(
        name,
        key,
        tab -> {
          tab.formula.commit();
          work.accept(tab.grid);
        });
  }

  private Action when(Predicate<ScriptTab> possible, Action action) {
    conditions.put(action, possible);
    return action;
  }

  /** Each array is a group, with a line between it and the next. */
  private JMenu menu(String name, Action[]... groups) {
    JMenu menu = menuBar.add(new JMenu(name));
    menu.setMnemonic(name.charAt(0));
    fill(menu.getPopupMenu(), groups);
    return menu;
  }

  private static void fill(JPopupMenu menu, Action[]... groups) {
    for (Action[] group : groups) {
      if (menu.getComponentCount() > 0) {
        menu.addSeparator();
      }
      Arrays.stream(group).map(JMenuItem::new).forEach(menu::add);
    }
  }

  private static Action[] group(Action... actions) {
    return actions;
  }

  private void addFileMenu() {
    JMenu file =
        menu(
            "File",
            group(
                command("New", "mod N", tab -> window.newScript()),
                command("Open…", "mod O", tab -> window.chooseAndOpen())),
            group(
                command("Save", "mod S", window.saving::save),
                command("Save as…", "mod shift S", window.saving::saveAs)),
            group(
                command("Close", "mod W", window::close),
                command("Quit", "mod Q", tab -> window.quit())));
    JMenu recent = new JMenu("Open recent");
    file.insert(recent, 2);
    file.addChangeListener(
        event -> {
          if (file.isSelected()) {
            recent.removeAll();
            preferences
                .recentFiles()
                .forEach(
                    path -> recent.add(Widgets.action(path.toString(), () -> window.open(path))));
            recent.setEnabled(recent.getItemCount() > 0);
          }
        });
  }

  private void addEditMenu() {
    Action[] clipboard =
        group(
            onGrid("Cut", "mod X", GridView::cut),
            onGrid("Copy", "mod C", GridView::copy),
            onGrid("Paste", "mod V", GridView::paste));
    Action[] rows =
        group(
            onGrid("Insert rows", "mod I", grid -> grid.insert(Axis.ROWS)),
            onGrid("Delete rows", "mod D", grid -> grid.delete(Axis.ROWS)),
            onGrid("Move rows up", "alt UP", grid -> grid.move(Axis.ROWS, -1)),
            onGrid("Move rows down", "alt DOWN", grid -> grid.move(Axis.ROWS, 1)));
    Action[] columns =
        group(
            onGrid("Insert columns", "mod shift I", grid -> grid.insert(Axis.COLUMNS)),
            onGrid("Delete columns", "mod shift D", grid -> grid.delete(Axis.COLUMNS)),
            onGrid("Move columns left", "alt LEFT", grid -> grid.move(Axis.COLUMNS, -1)),
            onGrid("Move columns right", "alt RIGHT", grid -> grid.move(Axis.COLUMNS, 1)));
    menu(
        "Edit",
        group(
            command("Undo", "mod Z", tab -> tab.grid.select(tab.document.undo())),
            command("Redo", "mod Y", tab -> tab.grid.select(tab.document.redo()))),
        clipboard,
        rows,
        columns,
        group(
            command("Find and replace", "mod F", tab -> tab.find.open()),
            command("Find next", "F3", tab -> tab.find.find(true))));
    fill(gridMenu, clipboard, rows, columns);
  }

  private void addRunMenu() {
    Predicate<ScriptTab> local =
        tab -> !tab.isRunning() && !(target.getSelectedItem() instanceof NamedConnection);
    Action runTo =
        when(
            local,
            command(
                "Run to here",
                "F7",
                tab -> tab.debug(true, sheet -> tab.debugger.runTo(sheet, tab.grid.cell()))));
    Action runCell =
        when(
            local,
            command(
                "Run cell",
                "mod ENTER",
                tab -> tab.debug(false, sheet -> tab.debugger.runCell(sheet, tab.grid.cell()))));
    Action step = when(local, command("Step", "F8", tab -> tab.debug(true, tab.debugger::step)));
    Action pause =
        when(
            tab -> tab.debugger.state() == State.RUNNING,
            command("Pause", "shift F8", tab -> tab.debugger.pause()));
    Action stop =
        when(
            tab -> tab.isBusy() || tab.debugger.state() == State.PAUSED,
            command("Stop", "shift F9", ScriptTab::stop));
    Action breakpoint =
        command(
            "Breakpoint",
            "mod B",
            tab -> {
              tab.document.toggleBreakpoint(tab.grid.cell());
              tab.grid.table.repaint();
            });
    Action explain = when(local, command("Explain", "mod E", ScriptTab::explain));
    Action variables = when(local, command("Variables", "mod L", ScriptTab::showVariables));
    Action parameters = command("Parameters…", "mod P", MenuCommands::editParameters);
    Action sources =
        command(
            "Data sources…",
            "",
            tab -> {
              SourcesDialog.edit(tab.panel.getRootPane(), engines);
              listTargets();
              window.data.reload();
            });
    menu(
        "Run",
        group(run, runTo, runCell, step, pause, stop),
        group(breakpoint, variables, explain),
        group(parameters, sources, command("Home folder…", "", tab -> window.chooseHome())));
    fill(gridMenu, group(runCell, runTo, breakpoint));
    // As wide as its longer name, so that the other buttons stay under the pointer.
    run.putValue(Action.NAME, "Continue");
    JButton runButton = tool(run, Glyph.RUN);
    runButton.setHorizontalAlignment(SwingConstants.LEFT);
    runButton.setMaximumSize(runButton.getPreferredSize());
    runButton.setPreferredSize(runButton.getMaximumSize());
    tool(runTo, Glyph.RUN_TO);
    tool(runCell, Glyph.RUN_CELL);
    tool(step, Glyph.STEP);
    tool(pause, Glyph.PAUSE);
    tool(stop, Glyph.STOP);
    toolbar.addSeparator();
    tool(breakpoint, Glyph.BREAKPOINT);
    List.of(variables, explain, parameters).forEach(action -> tool(action, null));
    toolbar.add(Box.createHorizontalGlue());
    target.setName("target");
    target.setToolTipText("Where Run runs the script");
    target.setFocusable(false);
    target.setMaximumSize(new Dimension(Widgets.px(170), Widgets.px(26)));
    toolbar.add(target);
    tool(sources, null);
  }

  private void addViewMenu() {
    JCheckBoxMenuItem dark = new JCheckBoxMenuItem("Dark theme", preferences.isDark());
    dark.addActionListener(event -> window.setDark(dark.isSelected()));
    JCheckBoxMenuItem data =
        new JCheckBoxMenuItem("Files and data sources", preferences.showsData());
    data.addActionListener(
        event -> {
          preferences.setShowsData(data.isSelected());
          window.showData(data.isSelected());
        });
    JMenu view = menu("View", group(command("Functions", "F1", tab -> window.showFunctions())));
    view.add(data);
    view.add(dark);
  }

  private JButton tool(Action action, @Nullable Glyph glyph) {
    JButton button = new JButton(action);
    KeyStroke key = (KeyStroke) action.getValue(Action.ACCELERATOR_KEY);
    if (key != null) {
      String held = InputEvent.getModifiersExText(key.getModifiers());
      button.setToolTipText(
          (held.isEmpty() ? "" : held + "+") + KeyEvent.getKeyText(key.getKeyCode()));
    }
    button.setIcon(glyph);
    button.setFocusable(false);
    toolbar.add(button);
    return button;
  }

  private void listTargets() {
    String chosen = String.valueOf(target.getSelectedItem());
    DefaultComboBoxModel<Object> targets = new DefaultComboBoxModel<>(new Object[] {HERE});
    for (NamedConnection source : engines.sources()) {
      if (source.isServer()) {
        targets.addElement(source);
        targets.setSelectedItem(source.name().equals(chosen) ? source : targets.getSelectedItem());
      }
    }
    target.setModel(targets);
    target.setVisible(targets.getSize() > 1);
  }

  private void run(ScriptTab tab) {
    if (target.getSelectedItem() instanceof NamedConnection server
        && tab.debugger.state() == State.IDLE) {
      tab.runOn(server);
    } else {
      tab.debug(true, tab.debugger::run);
    }
  }

  private static void editParameters(ScriptTab tab) {
    tab.formula.commit();
    List<Parameter> edited = ParametersDialog.edit(tab.panel.getRootPane(), tab.document.sheet());
    if (edited != null) {
      tab.document.edit(tab.grid.cell(), sheet -> sheet.withParameters(edited));
    }
  }

  void refresh(ScriptTab tab) {
    conditions.forEach((action, possible) -> action.setEnabled(possible.test(tab)));
    run.putValue(Action.NAME, tab.debugger.state() == State.PAUSED ? "Continue" : "Run");
  }
}
