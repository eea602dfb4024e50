package dev.spar.ide.ui;

import static dev.spar.ide.ui.Widgets.px;

import com.formdev.flatlaf.FlatClientProperties;
import com.formdev.flatlaf.util.SystemInfo;
import dev.spar.api.Reference;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Background;
import dev.spar.ide.edit.Document;
import dev.spar.ide.edit.Preferences;
import dev.spar.ide.edit.Recovery;
import dev.spar.ide.edit.SafeFiles;
import dev.spar.ide.edit.ScriptFile;
import dev.spar.ide.edit.Sheet;
import dev.spar.ide.run.Debugger;
import dev.spar.ide.run.Engines;
import java.awt.BorderLayout;
import java.awt.Desktop;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.GraphicsEnvironment;
import java.awt.Rectangle;
import java.awt.desktop.QuitStrategy;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JFileChooser;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JProgressBar;
import javax.swing.JSplitPane;
import javax.swing.JTabbedPane;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import javax.swing.UIManager;
import javax.swing.WindowConstants;
import javax.swing.filechooser.FileNameExtensionFilter;
import org.jspecify.annotations.Nullable;

/** The console's window: a tab for each script, and the opening and closing of them. */
public final class MainWindow {
  private static final int TICK_MILLIS = 120;
  private static final int DATA_WIDTH = 200;

  final JFrame frame;
  final Saving saving;
  final DataTree data;
  private final Engines engines;
  private final Preferences preferences;
  private final Path folder;
  private final List<ScriptTab> scripts = new CopyOnWriteArrayList<>();
  private final List<Debugger> closing = new CopyOnWriteArrayList<>();
  private final JTabbedPane tabs;
  private final JSplitPane sides;
  private final JLabel status;
  private final JButton place;
  private final JProgressBar progress;
  private final MenuCommands commands;
  private final Timer ticker = new Timer(TICK_MILLIS, event -> refresh());
  private final CompletableFuture<Reference> reference;
  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable Recovery recovery;
  private @Nullable String recoveryTrouble;

  /** The folder keeps preferences, and copies of unsaved scripts. */
  public MainWindow(Engines engines, Path folder) {
    this.engines = engines;
    this.folder = folder;
    reference = CompletableFuture.supplyAsync(engines.plain()::reference, Background::once);
    preferences = new Preferences(folder.resolve("console.properties"));
    Theme.install(preferences.isDark());
    frame = new JFrame();
    saving = new Saving(frame, engines, preferences);
    tabs = Widgets.plain(new JTabbedPane(JTabbedPane.TOP, JTabbedPane.SCROLL_TAB_LAYOUT));
    status = Widgets.plain(new JLabel());
    place = Widgets.button("", this::chooseHome);
    progress = new JProgressBar();
    data = new DataTree(engines, this::open, formula -> tab().add(formula));
    sides = Widgets.split(JSplitPane.HORIZONTAL_SPLIT, data.panel, tabs, 0);
    commands = new MenuCommands(this, engines, preferences);
    layOut();
  }

  private void layOut() {
    tabs.setFocusable(false);
    tabs.putClientProperty(FlatClientProperties.TABBED_PANE_TAB_CLOSABLE, true);
    tabs.putClientProperty(
        FlatClientProperties.TABBED_PANE_TAB_CLOSE_CALLBACK,
        (IntConsumer) index -> close(scripts.get(index)));
    tabs.addChangeListener(
        event -> {
          refresh();
          EventQueue.invokeLater(this::focusGrid);
        });
    status.setName("status");
    place.setFocusable(false);
    place.setToolTipText("Choose another folder");
    place.putClientProperty(
        FlatClientProperties.STYLE, "foreground: $Label.disabledForeground; margin: 1,6,1,6");
    progress.setMaximumSize(new Dimension(px(90), px(4)));
    frame.add(commands.toolbar, BorderLayout.NORTH);
    frame.add(sides);
    showData(preferences.showsData());
    frame.add(
        Widgets.padded(
            Widgets.toolbar(
                status,
                Box.createRigidArea(new Dimension(px(12), px(18))),
                progress,
                Box.createHorizontalGlue(),
                place),
            3,
            12),
        BorderLayout.SOUTH);
    frame.setIconImage(Glyph.emblem());
    frame.setJMenuBar(commands.menuBar);
    frame.setDefaultCloseOperation(WindowConstants.DO_NOTHING_ON_CLOSE);
    frame.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosing(WindowEvent event) {
            quit();
          }
        });
    if (SystemInfo.isMacOS) {
      Desktop.getDesktop().setQuitStrategy(QuitStrategy.CLOSE_ALL_WINDOWS);
    }
    Rectangle screen = GraphicsEnvironment.getLocalGraphicsEnvironment().getMaximumWindowBounds();
    frame.setSize(Math.min(px(1520), screen.width), Math.min(px(780), screen.height));
    frame.setLocationRelativeTo(null);
  }

  /** Shows the window with these scripts, and with any that a crash left unsaved. */
  public void show(List<Path> files) {
    List<Document> recovered = recover();
    recovered.forEach(this::addTab);
    if (scripts.isEmpty()) {
      newScript();
    }
    frame.setVisible(true);
    files.forEach(this::open);
    if (!recovered.isEmpty()) {
      Dialogs.tell(
          frame,
          "Recovered",
          "The console did not close properly. These scripts are open again with their unsaved edits: "
              + recovered.stream().map(Document::name).collect(Collectors.joining(", "))
              + ".");
    }
  }

  private List<Document> recover() {
    try {
      Recovery started =
          new Recovery(
              folder.resolve("recovery"), e -> EventQueue.invokeLater(() -> recoveryFailed(e)));
      recovery = started;
      return started.recover(engines.charset());
    } catch (IOException e) {
      recoveryFailed(e);
      return List.of();
    }
  }

  private void recoveryFailed(IOException failure) {
    recoveryTrouble = "No recovery copies in " + folder + ": " + SafeFiles.reason(failure);
    refresh();
  }

  /** Waits until the window is closed and its scripts have released what they hold. */
  public void awaitClosed() throws InterruptedException {
    closed.await();
    for (Debugger debugger : closing) {
      debugger.awaitClosed(Duration.ofSeconds(3));
    }
  }

  ScriptTab tab() {
    return scripts.get(tabs.getSelectedIndex());
  }

  private void focusGrid() {
    if (!scripts.isEmpty()) {
      tab().grid.table.requestFocusInWindow();
    }
  }

  /** Brings titles, commands and the status line up to date. */
  void refresh() {
    if (scripts.isEmpty() || scripts.size() != tabs.getTabCount()) {
      return;
    }
    for (int i = 0; i < scripts.size(); i++) {
      Document document = scripts.get(i).document;
      tabs.setTitleAt(i, document.name() + (document.isModified() ? " •" : ""));
    }
    ScriptTab tab = tab();
    frame.setTitle(tabs.getTitleAt(tabs.getSelectedIndex()) + " – Spar");
    commands.refresh(tab);
    status.setText(tab.status());
    place.setText(recoveryTrouble != null ? recoveryTrouble : "Paths start in " + engines.home());
    progress.setVisible(tab.isBusy());
    progress.setIndeterminate(tab.isBusy());
    if (tab.isBusy()) {
      tab.grid.table.repaint();
      ticker.start();
    } else {
      ticker.stop();
    }
  }

  void newScript() {
    addWatched(new Document(Sheet.empty(), null));
  }

  private void addWatched(Document document) {
    if (recovery != null) {
      recovery.watch(document);
    }
    addTab(document);
  }

  private void addTab(Document document) {
    ScriptTab tab =
        new ScriptTab(
            document, engines, () -> reference.isDone() ? reference.join() : null, this::refresh);
    tab.grid.table.setComponentPopupMenu(commands.gridMenu());
    scripts.add(tab);
    tabs.addTab(document.name(), tab.panel);
    tabs.setSelectedComponent(tab.panel);
    refresh();
  }

  void chooseAndOpen() {
    ScriptFile current = tab().document.file();
    JFileChooser chooser =
        new JFileChooser((current == null ? engines.home() : current.path()).toFile());
    chooser.setFileFilter(new FileNameExtensionFilter("SPL scripts", "spl", "splx", "dfx"));
    chooser.setMultiSelectionEnabled(true);
    if (chooser.showOpenDialog(frame) == JFileChooser.APPROVE_OPTION) {
      Arrays.stream(chooser.getSelectedFiles()).map(File::toPath).forEach(this::open);
    }
  }

  /** It offers the script's own folder, which is the likeliest choice. */
  void chooseHome() {
    ScriptFile current = tab().document.file();
    JFileChooser chooser = new JFileChooser();
    chooser.setFileSelectionMode(JFileChooser.DIRECTORIES_ONLY);
    chooser.setSelectedFile(
        (current == null ? engines.home() : current.path().resolveSibling("")).toFile());
    chooser.setDialogTitle("Where relative paths start");
    if (chooser.showDialog(frame, "Choose") == JFileChooser.APPROVE_OPTION) {
      engines.setHome(chooser.getSelectedFile().toPath());
      data.reload();
      refresh();
    }
  }

  void open(Path path) {
    ScriptFile file = new ScriptFile(path, engines.charset());
    for (ScriptTab tab : scripts) {
      ScriptFile own = tab.document.file();
      if (own != null && own.path().equals(file.path())) {
        tabs.setSelectedComponent(tab.panel);
        return;
      }
    }
    try {
      ScriptTab previous = tab();
      addWatched(file.open(engines.plain()));
      preferences.addRecent(file.path());
      if (previous.document.file() == null && !previous.document.isModified()) {
        remove(previous);
      }
    } catch (IOException e) {
      Dialogs.tell(frame, "Open", "Cannot open " + file.name() + ": " + SafeFiles.reason(e) + ".");
    } catch (SparException e) {
      Dialogs.tell(
          frame,
          "Open",
          "Cannot open " + file.name() + ": " + Marks.sentence(e.reason(), e.hint()));
    }
  }

  private boolean mayClose(ScriptTab tab) {
    if (!tab.document.isModified()) {
      return true;
    }
    tabs.setSelectedComponent(tab.panel);
    return saving.settle(tab);
  }

  void close(ScriptTab tab) {
    if (mayClose(tab)) {
      if (scripts.size() == 1) {
        newScript();
      }
      remove(tab);
    }
  }

  private void remove(ScriptTab tab) {
    scripts.remove(tab);
    tabs.remove(tab.panel);
    tab.close();
    if (recovery != null) {
      recovery.forget(tab.document);
    }
    refresh();
  }

  void quit() {
    if (scripts.stream().allMatch(this::mayClose)) {
      scripts.forEach(tab -> closing.add(tab.debugger));
      scripts.forEach(this::remove);
      dispose();
    }
  }

  /** Closes the window without a question. Unsaved scripts stay in the recovery folder. */
  void dispose() {
    ticker.stop();
    scripts.forEach(ScriptTab::close);
    frame.dispose();
    try {
      if (recovery != null) {
        recovery.close();
      }
    } catch (IOException e) {
      // The next console clears the folder.
    }
    closed.countDown();
  }

  void setDark(boolean dark) {
    preferences.setDark(dark);
    Theme.install(dark);
    SwingUtilities.updateComponentTreeUI(commands.gridMenu());
    scripts.forEach(ScriptTab::themeChanged);
  }

  void showData(boolean shown) {
    data.panel.setVisible(shown);
    sides.setDividerSize(shown ? px(UIManager.getInt("SplitPane.dividerSize")) : 0);
    sides.setDividerLocation(shown ? px(DATA_WIDTH) : 0);
  }

  void showFunctions() {
    FunctionHelp.show(frame, reference.join());
  }
}
