package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.script.Bindings;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every {@code .cases} file among the test resources with several settings, which must all
 * agree. In the test mode, whose default settings already plan and spill small inputs, it runs them
 * with and without room in memory.
 *
 * <p>{@code -Dcases.file=TEXT} and {@code -Dcases.only=TEXT} keep the files and the cases whose
 * names hold the text. Scripts run in a copy of {@code conformance/data}, and write under {@code
 * out/}, which starts empty. The result {@code error} stands for any failure with a proper message.
 */
class ConformanceTest {
  private static final String TEST_MODE = "spl.testMode";
  private static final Path RESOURCES = Path.of("src/test/resources");
  private static final Duration HUNG = Duration.ofMinutes(4);
  private static final Pattern JAVA_FAULT =
      Pattern.compile(
          "NullPointer|Cannot invoke|ClassCast|cannot be cast|OutOfBounds|out of bounds for length");

  @TempDir static Path home;

  @BeforeAll
  static void prepareHome() throws IOException {
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Path data = RESOURCES.resolve("conformance/data");
    for (Path path : tree(data)) {
      if (!path.equals(data)) {
        Files.copy(path, home.resolve(data.relativize(path)));
      }
    }
  }

  @TestFactory
  List<DynamicTest> defaultSettings() throws IOException {
    return cases(Map.of());
  }

  @TestFactory
  @EnabledIfSystemProperty(named = TEST_MODE, matches = ".+")
  List<DynamicTest> spillingNothing() throws IOException {
    return cases(Map.of("spl.memory", "1g"));
  }

  @TestFactory
  @DisabledIfSystemProperty(named = TEST_MODE, matches = ".+")
  List<DynamicTest> neverPlanned() throws IOException {
    return cases(Map.of("spl.planner", "never"));
  }

  @TestFactory
  @DisabledIfSystemProperty(named = TEST_MODE, matches = ".+")
  List<DynamicTest> alwaysPlannedInTinyBatches() throws IOException {
    return cases(Map.of("spl.planner", "always", "spl.batchRows", "3"));
  }

  @TestFactory
  @DisabledIfSystemProperty(named = TEST_MODE, matches = ".+")
  List<DynamicTest> spillingEverything() throws IOException {
    return cases(Map.of("spl.planner", "always", "spl.batchRows", "3", "spl.memory", "1"));
  }

  private static List<DynamicTest> cases(Map<String, String> settings) throws IOException {
    ScriptEngine engine = new ScriptEngineManager().getEngineByName("spl");
    assertThat(engine).as("the script engine named spl").isNotNull();
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : tree(RESOURCES)) {
      String fileName = file.getFileName().toString();
      if (fileName.endsWith(".cases") && isChosen("cases.file", fileName)) {
        for (Case c : Case.readAll(file)) {
          if (isChosen("cases.only", c.name())) {
            String title = fileName + ": " + c.name();
            tests.add(dynamicTest(title, () -> check(title, c, engine, settings)));
          }
        }
      }
    }
    assertThat(tests).as("the chosen cases").isNotEmpty();
    return tests;
  }

  private static boolean isChosen(String property, String name) {
    return name.contains(System.getProperty(property, ""));
  }

  private static void check(String title, Case c, ScriptEngine engine, Map<String, String> settings)
      throws IOException {
    emptyOutputFolder();
    Bindings bindings = engine.createBindings();
    bindings.putAll(settings);
    bindings.put("spl.home", home.toString());
    engine.setBindings(bindings, ScriptContext.ENGINE_SCOPE);
    String report = "%s%n%s%nexpected: %s%nactual:   ".formatted(title, c.script(), c.expected());
    assertTimeoutPreemptively(
        HUNG,
        () -> {
          try {
            String result = Notation.write(engine.eval(c.script()));
            if (!c.accepts(result)) {
              fail(report + result);
            }
          } catch (ScriptException | RuntimeException e) {
            // A cursor that fails while it is read can only throw an unchecked exception.
            if (!c.accepts("error")
                || e.getMessage() == null
                || JAVA_FAULT.matcher(e.toString()).find()) {
              fail(report + e, e);
            }
          }
        },
        title);
  }

  private static void emptyOutputFolder() throws IOException {
    Path out = Files.createDirectories(home.resolve("out"));
    for (Path path : tree(out).stream().sorted(Comparator.reverseOrder()).toList()) {
      Files.delete(path);
    }
    Files.createDirectory(out);
  }

  /** Lists a folder and all below it, parents first. */
  private static List<Path> tree(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList();
    }
  }
}
