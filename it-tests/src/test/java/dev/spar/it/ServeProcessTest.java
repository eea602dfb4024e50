package dev.spar.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.spar.cli.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code spl serve} in a process of its own with a small heap, used as the docs show. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(180)
class ServeProcessTest {
  private static final Path ROOT = Path.of("..");
  private static final String DOCUMENTED_URL = "http://127.0.0.1:8508";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path folder;
  private Process server;
  private String url;
  private String token;

  @BeforeEach
  void start() throws IOException {
    server =
        Jvm.start(
            Main.class,
            "serve",
            "--root=" + ROOT,
            "--port=0",
            "--access-log=" + folder.resolve("access.log"));
    BufferedReader printed = server.inputReader(UTF_8);
    url = printed.readLine().replace("Serving ", "");
    token =
        System.getenv("SPL_TOKEN") == null
            ? printed.readLine().replace("Token: ", "")
            : System.getenv("SPL_TOKEN");
  }

  @AfterEach
  void stop() {
    server.destroyForcibly();
  }

  /** The examples of a page: the code in the first group, and what it prints in the second. */
  private static List<MatchResult> examples(String page, String form) throws IOException {
    List<MatchResult> found =
        Pattern.compile(form).matcher(Files.readString(ROOT.resolve(page))).results().toList();
    assertThat(found).isNotEmpty();
    return found;
  }

  private String codeOf(MatchResult example) {
    return example.group(1).replace(DOCUMENTED_URL, url);
  }

  private void assertPrints(MatchResult example, String... command) throws Exception {
    ProcessBuilder client = new ProcessBuilder(command).redirectErrorStream(true);
    client.environment().put("SPL_TOKEN", token);
    client.environment().put("no_proxy", "127.0.0.1");
    String printed = new String(client.start().getInputStream().readAllBytes(), UTF_8);
    assertThat(printed.strip()).as(example.group(1)).isEqualTo(example.group(2).strip());
  }

  @Test
  void theDocumentedCurlAndPythonWork() throws Exception {
    for (MatchResult example :
        examples("docs/server.md", "(?m)^\\$ (curl (?:.*\\\\\n)*.*)\n((?:[^$`].*\n)*)")) {
      assertPrints(example, "sh", "-c", codeOf(example));
    }
    for (MatchResult example :
        examples("docs/server.md", "```python\n([^`]*)```\n\n```text\n([^`]*)```")) {
      assertPrints(example, "python3", "-c", codeOf(example));
    }
  }

  @Test
  void theDocumentedProgramNeedsOnlyTheDriverJar() throws Exception {
    List<Path> jars;
    try (Stream<Path> built = Files.walk(ROOT.resolve("avatica-client"), 2)) {
      jars =
          built.filter(file -> file.getFileName().toString().matches("spar-jdbc-.*jar")).toList();
    }
    assumeTrue(!jars.isEmpty() || System.getenv("CI") != null, "mvn package makes the jar");
    assertThat(Files.size(jars.get(0))).isLessThan(4 << 20);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    for (MatchResult example :
        examples("docs/jdbc.md", "```java\n([^`]*)```\n\n```text\n([^`]*)```")) {
      Path source = Files.writeString(folder.resolve("Orders.java"), codeOf(example));
      assertPrints(example, java, "-cp", jars.get(0).toString(), source.toString());
    }
  }

  private CompletableFuture<String> run(String script) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/run"))
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(script))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(HttpResponse::body);
  }

  @Test
  void aScriptThatFillsTheHeapFailsAlone() throws Exception {
    run(">env(working,true)").get();
    CompletableFuture<String> busy = run("for working\t=to(100).(string(~))\n=1");
    for (String runaway :
        List.of(
            "=to(2000000000)",
            "=[]\nfor\t>A1.insert(0,fill(\"x\",10000)/#A2)",
            "=100000.(fill(\"x\",10000)/~)",
            "=100000.(to(~,~+999).(\"a\"/~))",
            "fork 1,2\t=[]\n\tfor\t>B1.insert(0,fill(\"x\",10000)/#B2)",
            "func\t=fill(\"x\",10000)/rand()\n\treturn func(A1)+len(B1)\n=func(A1)")) {
      CompletableFuture<String> reply = run(runaway);
      while (!reply.isDone()) {
        assertThat(run("=to(100).sum()").get()).as(runaway).isEqualTo("5050\n");
      }
      assertThat(reply.get()).contains("MEMORY_LIMIT");
    }
    run(">env(working,false)").get();
    assertThat(busy.get()).isEqualTo("1\n");
  }

  @Test
  void aSignalLetsARunningScriptFinish() throws Exception {
    CompletableFuture<String> slow = run(">env(begun,1)\n=sleep(2000)");
    while (!run("=ifv(begun)").get().startsWith("true")) {
      Thread.sleep(10);
    }
    server.toHandle().destroy();
    assertThat(slow.get()).isEqualTo("2000\n");
    server.waitFor();
    assertThat(folder.resolve("access.log"))
        .content()
        .containsPattern("127.0.0.1 POST /run 200 5 \\d{4,}ms")
        .doesNotContain(token);
  }
}
