package dev.spar.ide;

import dev.spar.api.Spar;
import dev.spar.ide.run.Engines;
import dev.spar.ide.ui.MainWindow;
import java.awt.AWTError;
import java.awt.EventQueue;
import java.awt.GraphicsEnvironment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Opens the console's window. */
public final class Console {
  private Console() {}

  /** Whether there is a screen to open it on. */
  public static boolean hasDisplay() {
    try {
      return !GraphicsEnvironment.isHeadless()
          && GraphicsEnvironment.getLocalGraphicsEnvironment().getScreenDevices().length > 0;
    } catch (AWTError | UnsatisfiedLinkError e) {
      return false;
    }
  }

  /** Shows the window with these scripts, and waits until it is closed. */
  public static void run(Spar engine, List<Path> scripts) throws InterruptedException {
    Path folder =
        Path.of(
            engine.setting("spl.consoleFolder").orElse(System.getProperty("user.home") + "/.spar"));
    Engines engines = new Engines(engine, folder.resolve("datasources.properties"));
    MainWindow window =
        CompletableFuture.supplyAsync(
                () -> new MainWindow(engines, folder), EventQueue::invokeLater)
            .join();
    EventQueue.invokeLater(() -> window.show(scripts));
    window.awaitClosed();
  }
}
