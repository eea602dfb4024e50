package dev.spar.it.differential;

import dev.spar.core.tuning.TestMode;
import dev.spar.it.differential.Referee.Outcome;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Runs scripts row by row with the usual thresholds, and gives the parts of their {@link Outcome}.
 * With shrunken ones it would sort, hash and scan as the optimised run does, and share its faults.
 */
public final class PlainEngine implements Function<String, List<String>> {
  private static final String TEST_MODE = "spl.testMode";

  private final Referee referee;

  public PlainEngine(Path home) {
    referee = new Referee(home);
  }

  /** The thresholds are constants, so in the test mode this loads a second copy of the engine. */
  @SuppressWarnings("unchecked") // It is this class, from another loader.
  static Function<String, List<String>> open(Path home) {
    if (!TestMode.ON) {
      return new PlainEngine(home);
    }
    String seed = System.clearProperty(TEST_MODE);
    try {
      ClassLoader loader = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader());
      Class.forName(TestMode.class.getName(), true, loader);
      return (Function<String, List<String>>)
          loader
              .loadClass(PlainEngine.class.getName())
              .getConstructor(Path.class)
              .newInstance(home);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot load a second engine", e);
    } finally {
      System.setProperty(TEST_MODE, seed);
    }
  }

  private static URL[] classPath() throws IOException {
    List<URL> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      entries.add(Path.of(entry).toUri().toURL());
    }
    return entries.toArray(URL[]::new);
  }

  @Override
  public List<String> apply(String script) {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(getClass().getClassLoader());
    try {
      Outcome outcome = referee.run(script, Referee.PLAIN);
      return Arrays.asList(outcome.error(), outcome.text());
    } finally {
      thread.setContextClassLoader(callers);
    }
  }
}
