package dev.spar.server;

import static dev.spar.server.Fixtures.request;
import static dev.spar.server.Fixtures.run;
import static dev.spar.server.Fixtures.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Permission;
import dev.spar.api.Spar;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a served script may not reach. Everything that it tries lies in the test's own folder. */
@Timeout(120)
class ConfinementTest {
  @TempDir static Path outside;
  static Path root;
  static Server server;
  static Server writing;

  @BeforeAll
  static void start() throws IOException {
    root = Fixtures.fill(outside.resolve("root"));
    Files.writeString(outside.resolve("secret.csv"), "word\nhidden\n");
    Files.writeString(outside.resolve("secret.spl"), "=\"hid\"+\"den\"");
    Files.writeString(outside.resolve("secret.png"), "hidden");
    Files.createSymbolicLink(root.resolve("link.csv"), outside.resolve("secret.csv"));
    Files.createSymbolicLink(root.resolve("up"), outside);
    Path config = Files.writeString(root.resolve("spar.properties"), "# hidden\n");
    server =
        Server.builder(Spar.builder().config(config).open())
            .root(root)
            .port(0)
            .token(Fixtures.TOKEN)
            .start();
    writing = Fixtures.serving(root).allow(Permission.WRITE).start();
  }

  @AfterAll
  static void stop() {
    server.close();
    writing.close();
  }

  private static void assertDenied(Server by, String written) throws Exception {
    String script =
        written.replace("OUTSIDE", outside.toString()).replace("SELF", by.url().toString());
    HttpResponse<String> reply = run(by, script);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(403);
    assertThat(reply.body()).doesNotContain("hidden");
    try (Connection connection = Fixtures.connect(by)) {
      assertThatThrownBy(() -> Fixtures.rows(connection, script))
          .hasMessageContaining("ACCESS_DENIED");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=file(\"../secret.csv\").read()",
        "=T(\"OUTSIDE/secret.csv\")",
        "=T(\"link.csv\")",
        "=T(\"up/secret.csv\")",
        "=file(\"OUTSIDE/secret.csv\").size()",
        "=directory(\"../*\")",
        "=directory(\"up/*\")",
        "=call(\"../secret.spl\")",
        "=register(\"f\",\"../secret.spl\")",
        "=file(\"spar.properties\").read()",
        "$select * from \"../secret.csv\"",
        "$select * from link.csv",
        "=connect().query(\"select * from OUTSIDE/secret.csv\")",
        "$select * from {T(\"../secret.csv\")}",
        "=file(\"new.txt\").write(1)",
        "=movefile(\"emp.csv\")",
        "=T(\"new.btx\",[{a:1}])",
        "$select * into new.csv from emp.csv",
        "=file@t(\"scratch\")",
        "=system(\"true\")",
        "=invoke(java.lang.Math.abs,-1)",
        "=httpfile(\"SELF/health\").read()",
        "=connect(\"org.h2.Driver\",\"jdbc:h2:mem:refused\")"
      })
  void isRefusedByDefault(String script) throws Exception {
    assertDenied(server, script);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=file(\"../new.txt\").write(1)",
        "=file(\"link.csv\").write(1)",
        "=file(\"up/new.txt\").write(1)",
        "=movefile@c(\"emp.csv\",\"../new.txt\")",
        "=movefile@c(\"../secret.csv\",\"copy.csv\")",
        "=file@t(\"../scratch\")",
        "$select * into ../new.txt from emp.csv"
      })
  void writingStaysUnderTheRoot(String script) throws Exception {
    assertDenied(writing, script);
    assertThat(outside.resolve("new.txt")).doesNotExist();
    assertThat(outside.resolve("secret.csv")).content().contains("hidden");
  }

  @Test
  void writingCanBeAllowed() throws Exception {
    assertThat(run(writing, "=file(\"sub/made.log\").write(1)").statusCode()).isEqualTo(200);
    assertThat(root.resolve("sub/made.log")).hasContent("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/scripts/../secret",
        "/scripts/%2e%2e/secret.spl",
        "/scripts/up/secret",
        "/up/secret.spl",
        "/..%2fsecret.spl()",
        "/up/secret.png",
        "/%2e%2e/secret.png",
        "/scripts/a%00b",
        "/scripts/emp.csv"
      })
  void urlsStayUnderTheRoot(String path) throws Exception {
    HttpResponse<String> reply = send(request(server, path));
    assertThat(reply.statusCode()).as(reply.body()).isIn(400, 403, 404);
  }

  @Test
  void jdbcSeesNothingOutside() throws Exception {
    try (Connection connection =
        DriverManager.getConnection(
            "jdbc:spl:" + server.url() + ";home=" + outside, "", Fixtures.TOKEN)) {
      assertThat(
              Fixtures.column(
                  connection.getMetaData().getTables(null, null, "%", null), "TABLE_NAME"))
          .containsExactly("emp.csv");
      assertThatThrownBy(() -> Fixtures.rows(connection, "call ../secret"))
          .isInstanceOf(SQLException.class);
      assertThatThrownBy(() -> Fixtures.rows(connection, "select * from up/secret.csv"))
          .hasMessageContaining("ACCESS_DENIED");
      assertThat(Fixtures.rows(connection, "=directory@s(\"*.csv\")"))
          .noneMatch(name -> name.contains("secret"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/run", "/jdbc", "/health", "/scripts/add", "/add.spl"})
  void everyRequestNeedsTheToken(String path) throws Exception {
    HttpRequest.Builder bare =
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .POST(HttpRequest.BodyPublishers.ofString("=1"));
    assertThat(send(bare).statusCode()).isEqualTo(401);
    for (String wrong : List.of("Bearer test-toke", "Bearer", "Basic !", "Basic c3BsOng=")) {
      assertThat(send(bare.setHeader("Authorization", wrong)).statusCode()).isEqualTo(401);
    }
  }

  @Test
  void onlyHealthIsOpen() throws Exception {
    assertThat(send(HttpRequest.newBuilder(URI.create(server.url() + "/health"))).statusCode())
        .isEqualTo(200);
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:spl:" + server.url(), "spl", "wrong"))
        .isInstanceOf(SQLInvalidAuthorizationSpecException.class);
    assertThatThrownBy(
            () ->
                DriverManager.getConnection(
                    "jdbc:spl:" + server.url().toString().replace("//", "//spl:hunter2@")))
        .hasMessage("give the token as the password, not before the host");
  }

  @Test
  void otherWebSitesAreRefused() throws Exception {
    assertThat(
            send(request(server, "/scripts/add").header("Origin", "https://other.example"))
                .statusCode())
        .isEqualTo(403);
    assertThat(
            send(request(server, "/scripts/add").header("Sec-Fetch-Site", "cross-site"))
                .statusCode())
        .isEqualTo(403);
  }

  @Test
  void otherAddressesNeedTls() {
    assertThat(server.url().getHost()).isEqualTo("127.0.0.1");
    assertThatThrownBy(() -> Fixtures.serving(root).host("0.0.0.0").start().close())
        .hasMessageContaining("TLS");
  }
}
