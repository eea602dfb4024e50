package dev.spar.cli;

import static dev.spar.cli.Outcome.spl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs what users are shown: the scripts in {@code examples/}, and the examples in the docs. */
class ExamplesTest {
  private static final Path ROOT = Path.of("..");
  private static final String HOME = "--home=" + ROOT;
  private static final Pattern SCRIPT_AND_RESULT =
      Pattern.compile("```spl\n([^`]*)```\n\n```text\n([^`]*)```");
  private static final Pattern COMMAND_AND_RESULT =
      Pattern.compile("```console\n\\$ (?:\\./)?spl (.*)\n([^`]*)```");
  private static final Pattern SHELL_WORD = Pattern.compile("'([^']*)'|\\S+");

  @TestFactory
  Stream<DynamicTest> scriptsGiveTheirRecordedResults() throws IOException {
    return files("examples", ".spl").stream()
        .map(
            script -> {
              String name = script.getFileName().toString().replace(".spl", "");
              Path expected = Path.of("src/test/resources/examples", name + ".txt");
              return dynamicTest(
                  name,
                  () -> spl("run", HOME, script.toString()).prints(Files.readString(expected)));
            });
  }

  @Test
  void theExcelExampleWritesItsReport(@TempDir Path folder) {
    Outcome run =
        spl("run", HOME, "examples/budget-excel.spl", "report=" + folder.resolve("r.xlsx"));
    spl("eval", "--home=" + folder, "T(\"r.xlsx\")").prints(run.out());
    assertThat(run.out()).contains("North");
  }

  /** An {@code spl} block with a {@code text} block after it, or a {@code console} block. */
  @TestFactory
  List<DynamicTest> docsShowWhatIsPrinted() throws IOException {
    List<Path> pages = new ArrayList<>(files("docs", ".md"));
    pages.addAll(files("", ".md"));
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages) {
      String text = Files.readString(page);
      for (MatchResult found : SCRIPT_AND_RESULT.matcher(text).results().toList()) {
        tests.add(shown(page, found, found.group(1), List.of("run", "-")));
      }
      for (MatchResult found : COMMAND_AND_RESULT.matcher(text).results().toList()) {
        List<String> words =
            SHELL_WORD
                .matcher(found.group(1))
                .results()
                .map(word -> word.group(word.group(1) == null ? 0 : 1))
                .toList();
        tests.add(shown(page, found, "", words));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static DynamicTest shown(Path page, MatchResult found, String input, List<String> words) {
    return dynamicTest(
        page.getFileName() + ": " + found.group(1).lines().findFirst().orElseThrow(),
        () -> {
          Outcome outcome =
              Outcome.of(input, 0, Stream.concat(words.stream(), Stream.of(HOME)).toList());
          assertThat(outcome.err() + outcome.out()).isEqualTo(found.group(2));
        });
  }

  private static List<Path> files(String folder, String extension) throws IOException {
    try (Stream<Path> all = Files.list(ROOT.resolve(folder))) {
      return all.filter(file -> file.toString().endsWith(extension)).sorted().toList();
    }
  }
}
