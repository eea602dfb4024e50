package dev.spar.server;

import static dev.spar.server.Fixtures.posting;
import static dev.spar.server.Fixtures.request;
import static dev.spar.server.Fixtures.run;
import static dev.spar.server.Fixtures.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class HttpTest {
  @TempDir static Path root;
  static Server server;
  static final List<String> LOG = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    server = Fixtures.serving(Fixtures.fill(root)).accessLog(LOG::add).start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String get(String path) throws Exception {
    HttpResponse<String> reply = send(request(server, path));
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.body().strip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "007;\"007\"",
        "07;7",
        "%2212%22;\"12\"",
        "'true;\"true\"",
        "0.1;0.1",
        "12345678901234567.8901;12345678901234567.8901",
        "%5B123456789012345678901%5D;[123456789012345678901]",
        "2024-01-02T09:30:00.179;\"2024-01-02 09:30:00.179\""
      })
  void aValueInTheQueryArrivesWhole(String sent, String json) throws Exception {
    assertThat(get("/scripts/sub/echo?y=1&x=" + sent)).isEqualTo("[" + json + ",1]");
  }

  @Test
  void aNumberInJsonIsADecimalOnlyIfAFloatWouldLoseDigits() throws Exception {
    String request = "{\"script\":\"=x.(typeof@x(~))\",\"params\":{\"x\":[%s]}}";
    assertThat(
            run(
                    server,
                    request.formatted("0.1,2e23,0.30000000000000004,12345678901234567.8901,1e400"))
                .body())
        .isEqualTo("[\"float\",\"float\",\"float\",\"decimal\",\"decimal\"]\n");
    assertThat(run(server, request.formatted("1e999999999")).statusCode()).isEqualTo(422);
  }

  @Test
  void esprocUrlsTypeCodesAsEsprocDoes() throws Exception {
    assertThat(get("/sub/echo.spl(007,12345678901234567.8901)"))
        .isEqualTo("[7,12345678901234567.8901]");
  }

  @Test
  void runsTextAndJson() throws Exception {
    assertThat(run(server, "=to(3)\n=A1.sum()").body()).isEqualTo("6\n");
    assertThat(
            run(
                    server,
                    "{\"script\":\"=t.sum(a)+n\",\"params\":{\"n\":0.5,\"t\":[{\"a\":1},{\"a\":2}]}}")
                .body())
        .isEqualTo("3.5\n");
    assertThat(run(server, "return 1,[2].cursor()").body()).isEqualToIgnoringWhitespace("[1,[2]]");
  }

  @Test
  void givesTheFormatThatIsAccepted() throws Exception {
    HttpRequest.Builder people =
        posting(server, "/run", "=T@c(\"emp.csv\").select(id<3).new(id,name+\",\\\"\":name)");
    assertThat(send(people).body())
        .isEqualTo("[{\"id\":1,\"name\":\"Ann,\\\"\"},{\"id\":2,\"name\":\"Bob,\\\"\"}]\n");
    assertThat(send(people.setHeader("Accept", "application/json;q=0.5, text/csv")).body())
        .isEqualTo("id,name\n1,\"Ann,\"\"\"\n2,\"Bob,\"\"\"\n");
    assertThat(send(people.setHeader("Accept", "application/x-ndjson")).body().lines()).hasSize(2);
  }

  @Test
  void runsScriptFilesAsTheyAreNow() throws Exception {
    assertThat(get("/scripts/add?a=5")).isEqualTo("15");
    assertThat(get("/scripts/sub/echo.spl?x=%3D1%2B1&y=a+b")).isEqualTo("[\"=1+1\",\"a b\"]");
    assertThat(send(posting(server, "/scripts/add", "{\"a\":2,\"b\":2}")).body()).isEqualTo("4\n");
    for (int version = 1; version <= 3; version++) {
      Files.writeString(root.resolve("edited.spl"), "=" + version);
      assertThat(get("/scripts/edited")).isEqualTo(String.valueOf(version));
    }
  }

  @Test
  void failuresHaveAStatusACodeAndACell() throws Exception {
    HttpResponse<String> failed = run(server, "=1\n=nope(1)");
    assertThat(failed.statusCode()).isEqualTo(400);
    assertThat(failed.body())
        .startsWith("{\"error\":{\"code\":\"UNKNOWN_FUNCTION\"")
        .contains("\"cell\":\"A2\"");
    assertThat(send(request(server, "/scripts/absent")).statusCode()).isEqualTo(404);
    assertThat(send(request(server, "/scripts/add?c=1")).body()).contains("no parameter c");
    assertThat(send(request(server, "/run")).statusCode()).isEqualTo(405);
    assertThat(run(server, "{\"script\":").body())
        .contains("BAD_REQUEST")
        .doesNotContain("jackson");
    assertThat(send(posting(server, "/", "junk")).statusCode()).isEqualTo(400);
    assertThat(send(posting(server, "/jdbc", "x")).body()).contains("malformed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/json", "text/csv", "application/jsonl"})
  void aFailureInMidStreamBreaksTheReply(String type) {
    HttpRequest.Builder late =
        posting(server, "/run", "=to(300000).cursor().(if(~<299999,~,[1](~)))");
    assertThatThrownBy(() -> send(late.header("Accept", type))).isInstanceOf(IOException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "/add.spl(2,3);5",
        "/add.spl;11",
        "/add();11",
        "/add.spl?b=1;2",
        "/add?a=2&other=1;12",
        "/add/2/3;5",
        "/sub/echo/1/abc;[1,abc]",
        "/sub/echo/a%2Fb/f(x);[a/b,f(x)]",
        "/sub/echo.spl(%22a,b%22,%5B1,2%5D);[a,b,[1,2]]",
        "/sub/echo(1+1,'7');[1+1,7]",
        "/add.spl(2,3)add.spl;15"
      })
  void takesEsprocsUrls(String path, String body) throws Exception {
    assertThat(get(path)).isEqualTo(body);
  }

  @Test
  void repliesAsEsprocDoes() throws Exception {
    Files.writeString(root.resolve("table.spl"), "=T(\"emp.csv\",id,name)");
    Files.writeString(root.resolve("record.spl"), "={a:1,b:\"x\"}");
    Files.writeString(
        root.resolve("post.spl"),
        "#argpost\nreturn argpost,json({status:201,'Content-Type':\"text/plain\",'X-Kind':\"a\"})");
    Files.writeString(root.resolve("split.spl"), "return 1,json({'X-Kind':\"a\\r\\nX-Other: b\"})");
    Files.writeString(root.resolve("cursor.spl"), "=to(70000).cursor().new(~:n,char(34):quote)");
    assertThat(send(request(server, "/table")).body())
        .isEqualTo("id\tname\n1\tAnn\n2\tBob\n3\tCy\n");
    assertThat(get("/cursor").lines()).hasSize(70001).startsWith("n\tquote").endsWith("70000\t\"");
    assertThat(get("/record")).isEqualTo("1\t\"x\"");
    HttpResponse<String> posted = send(posting(server, "/post", "one\r\ntwo"));
    assertThat(posted.statusCode()).isEqualTo(201);
    assertThat(posted.body()).isEqualTo("one\ntwo\n");
    assertThat(posted.headers().firstValue("X-Kind")).hasValue("a");
    assertThat(send(request(server, "/split")).body()).startsWith("error:");
    assertThat(send(request(server, "/shutdown")).statusCode()).isEqualTo(404);
    assertThat(get("/")).contains("/run");
  }

  @Test
  void callsThatShareATableLoseNothing() throws Exception {
    Files.writeString(root.resolve("note.spl"), "#who\n#n\n>notes.insert(0,who,n)");
    run(server, ">env(notes,create(who,n))");
    List<Callable<Object>> writers = new ArrayList<>();
    for (int each = 0; each < 8; each++) {
      int who = each;
      writers.add(
          () -> {
            try (Connection connection = Fixtures.connect(server)) {
              for (int n = 1; n <= 100; n += 2) {
                get("/scripts/note?who=" + who + "&n=" + n);
                connection.createStatement().execute("call note(" + who + "," + (n + 1) + ".0)");
              }
            }
            return who;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Object> writer : threads.invokeAll(writers)) {
      writer.get();
    }
    threads.shutdown();
    assertThat(run(server, "=[notes.len(),notes.group(who).count(~.(int(n))==to(100))]").body())
        .isEqualTo("[800,8]\n");
  }

  @Test
  void logsRequestsWithoutTheirArguments() throws Exception {
    get("/sub/echo.spl(private)");
    Fixtures.await(() -> LOG.stream().anyMatch(line -> line.contains(" GET /sub/echo.spl 200 ")));
    assertThat(LOG).noneMatch(line -> line.contains("private") || line.contains(Fixtures.TOKEN));
  }

  @Test
  void servesTls(@TempDir Path keys) throws Exception {
    Path store = keys.resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-storepass",
            "secret",
            "-keystore",
            store.toString())
        .start()
        .waitFor();
    try (Server secure = Fixtures.serving(keys).tls(store, "secret").start();
        Connection trusting =
            DriverManager.getConnection(
                "jdbc:spl:" + secure.url() + ";truststore=" + store + ";truststore_password=secret",
                "spl",
                Fixtures.TOKEN)) {
      assertThat(Fixtures.rows(trusting, "=1")).containsExactly("1");
      assertThat(trusting.getMetaData().getURL())
          .startsWith("jdbc:spl:https:")
          .doesNotContain("secret");
      assertThatThrownBy(() -> Fixtures.rows(trusting, "=file(\"server.p12\").read@b()"))
          .hasMessageContaining("ACCESS_DENIED");
      assertThatThrownBy(() -> Fixtures.connect(secure)).isInstanceOf(SQLException.class);
    }
  }
}
