package dev.spar.ide.ui;

import static dev.spar.ide.Sheets.at;
import static dev.spar.ide.Sheets.text;

import dev.spar.api.Spar;
import dev.spar.ide.run.Engines;
import dev.spar.ide.run.ValueText;
import java.awt.AWTException;
import java.awt.Component;
import java.awt.Container;
import java.awt.EventQueue;
import java.awt.KeyboardFocusManager;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JLabel;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.JTree;
import javax.swing.KeyStroke;
import javax.swing.text.Position;
import javax.swing.tree.TreePath;
import org.jspecify.annotations.Nullable;

/** Works the real window with the mouse and the keyboard, and reads what it shows. */
final class User implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final MainWindow window;
  private final Robot robot = new Robot();

  User(Path home, Path... scripts) throws AWTException {
    Path folder = home.resolve("console");
    Engines engines =
        new Engines(
            Spar.builder().set("spl.home", home).open(), folder.resolve("datasources.properties"));
    window = read(() -> new MainWindow(engines, folder));
    EventQueue.invokeLater(() -> window.show(List.of(scripts)));
    until("the window shows", window.frame::isShowing);
    robot.waitForIdle();
  }

  static <T> T read(Supplier<T> reading) {
    return CompletableFuture.supplyAsync(reading, EventQueue::invokeLater).join();
  }

  void until(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!read(condition::getAsBoolean)) {
      if (System.nanoTime() > end) {
        throw new AssertionError("waited in vain until " + what);
      }
      robot.delay(20);
    }
  }

  /** The showing component with this name, or the button or menu with this text. */
  <T extends Component> T find(Class<T> type, String name) {
    Supplier<Optional<T>> search =
        () ->
            Arrays.stream(Window.getWindows())
                .flatMap(User::within)
                .filter(
                    part ->
                        name.equals(part.getName())
                            || (part instanceof AbstractButton button
                                && name.equals(button.getText())))
                .filter(type::isInstance)
                .map(type::cast)
                .reduce((earlier, later) -> later);
    until(name + " shows", () -> search.get().isPresent());
    return read(search).orElseThrow();
  }

  private static Stream<Component> within(Component part) {
    Stream<Component> inner =
        part instanceof Container parent
            ? Arrays.stream(parent.getComponents()).flatMap(User::within)
            : Stream.empty();
    return part.isShowing() ? Stream.concat(Stream.of(part), inner) : Stream.empty();
  }

  void sees(String label, String text) {
    until(
        label + " says " + text,
        () ->
            within(window.frame)
                .anyMatch(
                    part ->
                        label.equals(part.getName()) && ((JLabel) part).getText().contains(text)));
  }

  void click(String name) {
    Component part = find(Component.class, name);
    until(name + " is enabled", part::isEnabled);
    robot.waitForIdle();
    click(part, read(() -> new Rectangle(part.getSize())), 1);
  }

  void clickCell(String table, String cell, int clicks) {
    JTable view = find(JTable.class, table);
    click(
        view,
        read(() -> view.getCellRect(at(cell).row() - 1, at(cell).column() - 1, false)),
        clicks);
    until(table + " has the focus", () -> clicks > 1 || view.isFocusOwner());
  }

  void openInTree(String name) {
    JTree tree = find(JTree.class, "data");
    Supplier<@Nullable TreePath> path = () -> tree.getNextMatch(name, 0, Position.Bias.Forward);
    until("the tree shows " + name, () -> path.get() != null);
    click(tree, read(() -> tree.getPathBounds(path.get())), 2);
  }

  void click(Component part, Rectangle box, int clicks) {
    Point corner = read(part::getLocationOnScreen);
    robot.mouseMove(corner.x + (int) box.getCenterX(), corner.y + (int) box.getCenterY());
    for (int i = 0; i < clicks; i++) {
      robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
      robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    }
    robot.waitForIdle();
  }

  /** Keys as in "ctrl S". */
  void press(String... keys) {
    for (String key : keys) {
      List<Integer> codes =
          Arrays.stream(key.replace("ctrl", "CONTROL").toUpperCase(Locale.ROOT).split(" "))
              .map(name -> KeyStroke.getKeyStroke(name).getKeyCode())
              .toList();
      codes.forEach(robot::keyPress);
      for (int i = codes.size() - 1; i >= 0; i--) {
        robot.keyRelease(codes.get(i));
      }
      robot.waitForIdle();
    }
  }

  /** Sends characters to whatever has the focus, whatever the keyboard's layout. */
  void type(String text) {
    for (int i = 0; i < text.length(); i++) {
      Component focused =
          read(() -> KeyboardFocusManager.getCurrentKeyboardFocusManager().getFocusOwner());
      Toolkit.getDefaultToolkit()
          .getSystemEventQueue()
          .postEvent(
              new KeyEvent(
                  focused,
                  KeyEvent.KEY_TYPED,
                  System.currentTimeMillis(),
                  0,
                  KeyEvent.VK_UNDEFINED,
                  text.charAt(i)));
      if (i == 0) {
        robot.waitForIdle();
      }
    }
    robot.waitForIdle();
  }

  String text(String name) {
    return read(find(JTextArea.class, name)::getText);
  }

  String shown(String table, String cell) {
    JTable view = find(JTable.class, table);
    return read(() -> ValueText.brief(view.getValueAt(at(cell).row() - 1, at(cell).column() - 1)));
  }

  /** Leaves as a crash would, without a question. */
  @Override
  public void close() {
    read(
        () -> {
          if (window.frame.isDisplayable()) {
            window.dispose();
          }
          return null;
        });
    robot.waitForIdle();
  }
}
