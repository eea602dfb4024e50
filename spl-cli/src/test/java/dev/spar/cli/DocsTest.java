package dev.spar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.spar.api.Spar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the snippets of the docs beside a copy of {@code examples/}, with a local server in place of
 * example.com.
 */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SHELL_WORD = Pattern.compile("'([^']*)'|\\S+");
  private static final Pattern TYPED_LINE = Pattern.compile("(?m)^(?:A\\d+|  )> ?(.*\n)");

  @TempDir static Path home;
  private static HttpServer site;

  @BeforeAll
  static void prepare() throws IOException {
    Folders.copy(ROOT.resolve("examples"), home.resolve("examples"));
    byte[] products = Files.readAllBytes(home.resolve("examples/data/products.csv"));
    site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext("/products.csv", request -> answer(request, products));
    site.createContext(
        "/echo", request -> answer(request, request.getRequestBody().readAllBytes()));
    site.start();
  }

  private static void answer(HttpExchange request, byte[] body) throws IOException {
    try (request) {
      request.sendResponseHeaders(200, body.length);
      request.getResponseBody().write(body);
    }
  }

  @AfterAll
  static void stopSite() {
    site.stop(0);
  }

  @TestFactory
  List<DynamicTest> scriptsPrintTheTextAfterThem() throws IOException {
    return each(
        "```spl\n([^`]*)```\n\n```text\n([^`]*)```",
        found ->
            assertThat(printed(found.group(1), List.of("run", "-"))).isEqualTo(found.group(2)));
  }

  @TestFactory
  List<DynamicTest> scriptsHaveThePlanAfterThem() throws IOException {
    return each(
        "```spl\n([^`]*)```\n\n```plan\n([^`]*)```",
        found ->
            assertThat(printed(found.group(1), List.of("explain", "-"))).isEqualTo(found.group(2)));
  }

  @TestFactory
  List<DynamicTest> commandsPrintWhatIsShown() throws IOException {
    return each(
        "```console\n\\$ (?:\\./)?spl (.*)\n([^`]*)```",
        found -> {
          List<String> words =
              SHELL_WORD
                  .matcher(found.group(1))
                  .results()
                  .map(word -> word.group(word.group(1) == null ? 0 : 1))
                  .toList();
          assertThat(printed("", words)).isEqualTo(found.group(2));
        });
  }

  @TestFactory
  List<DynamicTest> thePromptAnswersAsShown() throws IOException {
    return each(
        "```repl\n([^`]*)```",
        found -> {
          String typed =
              TYPED_LINE
                  .matcher(found.group(1))
                  .results()
                  .map(line -> line.group(1))
                  .collect(Collectors.joining());
          assertThat(printed(typed, List.of("repl")))
              .isEqualTo(TYPED_LINE.matcher(found.group(1)).replaceAll(""));
        });
  }

  @TestFactory
  List<DynamicTest> configurationsNameTheirDataSources() throws IOException {
    return each(
        "```properties\n([^`]*?datasource\\.(\\w+)[^`]*)```",
        found -> {
          Path file = Files.writeString(home.resolve("examples/spar.properties"), found.group(1));
          assertThat(Spar.builder().config(file).open().dataSources()).contains(found.group(2));
        });
  }

  /**
   * A test for each match of the pattern in any page, named by the first line of its first group.
   */
  private static List<DynamicTest> each(String pattern, ThrowingConsumer<MatchResult> check)
      throws IOException {
    List<Path> pages = new ArrayList<>(Folders.list(ROOT.resolve("docs"), ".md"));
    pages.addAll(Folders.list(ROOT, ".md"));
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult found :
          Pattern.compile(pattern).matcher(Files.readString(page)).results().toList()) {
        String name = page.getFileName() + ": " + found.group(1).lines().findFirst().orElseThrow();
        tests.add(dynamicTest(name, () -> check.accept(found)));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static String printed(String input, List<String> words) {
    Outcome outcome =
        Outcome.of(
            input.replace("https://example.com", "http://localhost:" + site.getAddress().getPort()),
            0,
            Stream.concat(words.stream(), Stream.of("--home=" + home)).toList());
    return outcome.err() + outcome.out();
  }
}
