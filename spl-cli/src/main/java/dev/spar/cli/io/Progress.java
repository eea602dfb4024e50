package dev.spar.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** A line on the terminal that shows long work going on, and gives way to any other output. */
public final class Progress implements AutoCloseable {
  private static final long QUIET_MILLIS = 700;
  private static final long FRAME_MILLIS = 100;
  private static final int BAR = 12;
  private static final String BLOCK = "===";

  private final OutputStream terminal;
  private long started;
  private long lastOutput;
  private boolean running;
  private boolean inMidLine;
  private int shownWidth;

  Progress(OutputStream terminal) {
    this.terminal = terminal;
  }

  synchronized void start() {
    started = System.currentTimeMillis();
    lastOutput = started;
    running = true;
    Thread painter = new Thread(this::paint, "spar-progress");
    painter.setDaemon(true);
    painter.start();
  }

  private synchronized void paint() {
    long mine = started;
    try {
      for (int frame = 0; running && started == mine; frame++) {
        long now = System.currentTimeMillis();
        if (now - lastOutput >= QUIET_MILLIS && !inMidLine) {
          int room = BAR - BLOCK.length();
          int before = room - Math.abs(frame % (2 * room) - room);
          String bar = " ".repeat(before) + BLOCK + " ".repeat(room - before);
          String line = String.format(Locale.ROOT, "[%s] %.1f s", bar, (now - started) / 1000.0);
          shownWidth = line.length();
          show(line);
        }
        wait(FRAME_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Clears the line for other text, and keeps away for a while. */
  synchronized void giveWay(boolean textEndsLine) {
    lastOutput = System.currentTimeMillis();
    inMidLine = !textEndsLine;
    if (shownWidth > 0) {
      show(" ".repeat(shownWidth + "^C".length()) + "\r");
      shownWidth = 0;
    }
  }

  private void show(String line) {
    try {
      terminal.write(("\r" + line).getBytes(UTF_8));
      terminal.flush();
    } catch (IOException e) {
      running = false;
    }
  }

  @Override
  public synchronized void close() {
    giveWay(true);
    running = false;
  }
}
