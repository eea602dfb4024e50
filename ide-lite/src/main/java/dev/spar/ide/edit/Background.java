package dev.spar.ide.edit;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads for work that must not hold up the window, nor keep the process alive. */
public final class Background {
  private Background() {}

  /** Does tasks one at a time, in order. */
  public static ExecutorService thread(String name) {
    return Executors.newSingleThreadExecutor(task -> daemon(task, name));
  }

  /** Does one task, on a thread of its own. */
  public static void once(Runnable task) {
    daemon(task, "spar-console-task").start();
  }

  private static Thread daemon(Runnable task, String name) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
