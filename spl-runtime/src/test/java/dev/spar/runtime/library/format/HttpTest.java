package dev.spar.runtime.library.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.spar.adapters.http.HttpFile;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpTest {
  private final AtomicInteger requests = new AtomicInteger();
  @TempDir Path folder;
  private HttpServer server;
  private Scripts scripts;
  private String host;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    host = "localhost:" + server.getAddress().getPort();
    scripts = Scripts.in(folder);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    switch (exchange.getRequestURI().getPath()) {
      case "/a.csv" -> send(exchange, 200, "name,n\né,1".getBytes(ISO_8859_1));
      case "/echo" -> {
        String seen =
            String.join(
                "|",
                exchange.getRequestMethod(),
                exchange.getRequestURI().getQuery(),
                exchange.getRequestHeaders().getFirst("Authorization"),
                exchange.getRequestHeaders().getFirst("Content-Type"),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        send(exchange, 200, seen.getBytes(UTF_8));
      }
      case "/moved" -> {
        exchange.getResponseHeaders().add("Location", "/echo");
        send(exchange, 302, new byte[1]);
      }
      case "/latin" -> {
        exchange.getResponseHeaders().add("Content-Type", "text/csv; Charset=\"ISO-8859-1\"");
        send(exchange, 200, "name\né".getBytes(ISO_8859_1));
      }
      case "/gzip", "/once.csv.gz", "/twice.csv.gz", "/bomb" -> {
        String path = exchange.getRequestURI().getPath();
        byte[] once = gzip(path.equals("/bomb") ? new byte[100_000] : "n\n1".getBytes(UTF_8));
        exchange.getResponseHeaders().add("Content-Encoding", "gzip");
        send(exchange, 200, path.contains("twice") ? gzip(once) : once);
      }
      case "/brotli" -> {
        exchange.getResponseHeaders().add("Content-Encoding", "br");
        send(exchange, 200, new byte[1]);
      }
      case "/refuses" -> send(exchange, 503, "{\"error\":\n\"quota used up\"}".getBytes(UTF_8));
      case "/tags" ->
          send(exchange, 200, exchange.getRequestHeaders().get("X-Tag").toString().getBytes(UTF_8));
      case "/big" -> send(exchange, 200, new byte[100_000]);
      case "/stalls" -> exchange.sendResponseHeaders(200, 10);
      case "/cut" -> {
        exchange.sendResponseHeaders(200, 10);
        exchange.getResponseBody().close();
      }
      default -> send(exchange, 404, new byte[1]);
    }
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private String file(String path, String arguments) {
    return "=httpfile('http://" + host + path + "'" + arguments + ")";
  }

  @Test
  void readsATableInACharset() {
    assertThat(scripts.run(file("/a.csv", ":'ISO-8859-1'") + ".import@tc()"))
        .isEqualTo("[{'name':'é','n':1}]");
    scripts.fails(file("/a.csv", "") + ".read()").hasMessageContaining("charset");
  }

  @Test
  void postsOnceWithHeaders() {
    assertThat(
            scripts.run(
                file("/echo?q=a b", ",'é':'UTF-8':'text/plain';'Authorization':'Bearer t'"),
                ">A1.read()",
                "=A1.read()"))
        .isEqualTo("'POST|q=a b|Bearer t|text/plain|é'");
    assertThat(requests).hasValue(1);
  }

  @Test
  void sendsTheLoginOfAUrl() {
    assertThat(scripts.run("=httpfile('http://u:p@" + host + "/echo').read()"))
        .contains("Basic dTpw");
  }

  @Test
  void followsARedirectOnlyWithNothingToLeak() {
    assertThat(scripts.run(file("/moved", "") + ".read()")).startsWith("'GET|");
    scripts.fails(file("/moved", ";'X-Key':'k'") + ".read()").hasMessageContaining("redirect");
  }

  @Test
  void failuresNameTheCauseAndNoSecret() {
    scripts
        .fails("='http://u:secret@" + host + "/none?key=secret'", "=httpfile(A1).read()")
        .hasMessageContainingAll("/none", "status 404")
        .hasMessageNotContaining("secret");
    scripts
        .fails("='secret\\nX-Other: 1'", file("/echo", ";'X-Key':A1"))
        .hasMessageContaining("X-Key")
        .hasMessageNotContaining("secret");
    scripts.fails(file("/cut", "") + ".read()").hasMessageContaining("connection broke");
    scripts.fails("=httpfile('file:a.csv')").hasMessageContaining("must start with http");
  }

  @Test
  void limitsTimeAndSize() {
    scripts
        .with("spl.httpMaxBytes", "10k")
        .fails(file("/big", "") + ".read()")
        .hasMessageContaining("spl.httpMaxBytes");
    scripts
        .with("spl.httpTimeout", 1)
        .fails(file("/stalls", "") + ".read()")
        .hasMessageContaining("timed out");
  }

  @Test
  void needsThePermission() {
    AccessPolicy closed = new AccessPolicy(null, Set.of());
    try (Job job = new Job(new Settings(Map.of()), closed, line -> {}, new HashMap<>())) {
      assertThatThrownBy(() -> HttpFile.of(job, "http://" + host, null, null, List.of()))
          .hasMessageContaining("may not make network requests");
    }
  }

  @Test
  void takesTheCharsetOfTheAnswerUnlessOneIsNamed() {
    assertThat(scripts.run(file("/latin", "") + ".import@tci()")).isEqualTo("['é']");
    assertThat(scripts.run(file("/latin", "") + ".read@n()")).isEqualTo("['name','é']");
    scripts.fails(file("/latin", ":'UTF-8'") + ".read()").hasMessageContaining("charset");
  }

  @Test
  void undoesTheContentEncoding() {
    for (String path : List.of("/gzip", "/once.csv.gz", "/twice.csv.gz")) {
      assertThat(scripts.run(file(path, "") + ".import@tc()")).as(path).isEqualTo("[{'n':1}]");
    }
    scripts.fails(file("/brotli", "") + ".read()").hasMessageContaining("unknown encoding br");
    scripts
        .with("spl.httpMaxBytes", "10k")
        .fails(file("/bomb", "") + ".read()")
        .hasMessageContaining("spl.httpMaxBytes");
  }

  @Test
  void anErrorShowsWhatTheServerSaidAndIsNotRetried() {
    scripts
        .fails(file("/refuses", "") + ".read()")
        .hasMessageContainingAll("status 503", "quota used up");
    assertThat(requests).hasValue(1);
  }

  @Test
  void sendsEveryValueOfARepeatedHeader() {
    assertThat(scripts.run(file("/tags", ";'X-Tag':'a','X-Tag':'b'") + ".read()"))
        .isEqualTo("'[a, b]'");
  }

  /** Prints what a URL holds. Only a new process can be given a file of host names. */
  static final class Fetch {
    private Fetch() {}

    public static void main(String[] arguments) {
      System.out.print(Scripts.in(Path.of(".")).run("=httpfile('" + arguments[0] + "').read()"));
    }
  }

  @Test
  void reachesAHostWithAnUnderscore() throws IOException {
    String address = server.getAddress().getAddress().getHostAddress();
    Path hosts = Files.writeString(folder.resolve("hosts"), address + " my_service\n");
    Process fetch =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djdk.net.hosts.file=" + hosts,
                "-cp",
                System.getProperty("java.class.path"),
                Fetch.class.getName(),
                "http://u:p@my_service:" + server.getAddress().getPort() + "/echo?q=1")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(new String(fetch.getInputStream().readAllBytes(), UTF_8))
        .startsWith("'GET|q=1|Basic dTpw");
  }
}
