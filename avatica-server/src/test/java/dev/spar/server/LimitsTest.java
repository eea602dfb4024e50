package dev.spar.server;

import static dev.spar.server.Fixtures.await;
import static dev.spar.server.Fixtures.begin;
import static dev.spar.server.Fixtures.posting;
import static dev.spar.server.Fixtures.rows;
import static dev.spar.server.Fixtures.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class LimitsTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofMillis(400);

  @TempDir Path root;
  private final List<String> printed = new CopyOnWriteArrayList<>();

  private Server start(int jobs, Duration jobTime, Duration idleTime, Duration graceTime)
      throws IOException {
    Spar engine = Spar.builder().set("spl.memory", "8m").output(printed::add).open();
    return Server.builder(engine)
        .root(root)
        .port(0)
        .token(Fixtures.TOKEN)
        .limits(new Limits(10_000, jobs, jobTime, 2, 2, idleTime, graceTime))
        .start();
  }

  @Test
  void refusesALargeRequest() throws Exception {
    String large = "=\"" + "x".repeat(1 << 20) + "\"";
    try (Server server = start(4, LONG, LONG, LONG);
        Connection connection = Fixtures.connect(server)) {
      assertThat(run(server, large).statusCode()).isEqualTo(413);
      HttpRequest.BodyPublisher chunked =
          HttpRequest.BodyPublishers.ofInputStream(
              () -> new ByteArrayInputStream(large.getBytes(UTF_8)));
      assertThat(Fixtures.send(Fixtures.request(server, "/run").POST(chunked)).statusCode())
          .isEqualTo(413);
      assertThatThrownBy(() -> rows(connection, large)).hasMessageContaining("10000 bytes");
    }
  }

  @Test
  void refusesOneJobTooMany() throws Exception {
    try (Server server = start(1, LONG, LONG, Duration.ZERO);
        Connection stock = Fixtures.connectStock(server, "json")) {
      var unused = begin(posting(server, "/run", ">output(1)\n=sleep(60000)"));
      await(() -> !printed.isEmpty());
      assertThat(run(server, "=1").statusCode()).isEqualTo(429);
      assertThatThrownBy(() -> rows(stock, "=1")).hasMessageContaining("1 jobs are running");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        Fixtures.ENDLESS,
        "=sleep(60000)",
        "=(fill(\"a\",60)+\"!\").regex(\"^(.*a){40}$\")",
        "=[fill(\"a\",60)+\"!\"].regex(\"^(.*a){40}$\")",
        "=(fill(\"a\",60)+\"!\").split@r(\"^(.*a){40}$\")",
        "$select regexp_like(repeat('a',60)||'!','^(.*a){40}$')",
        "$select repeat('a',200) like '%a%a%a%a%a%a%a%a%a%a%a%_b'",
        "=100000.sum(100000.sum(rand()))",
        "=1\ngoto A1",
        "fork 1,2\tfor\t=1"
      })
  void stopsAJobThatRunsTooLong(String script) throws Exception {
    try (Server server = start(4, SHORT, LONG, LONG)) {
      HttpResponse<String> reply = run(server, script);
      assertThat(reply.body()).contains("\"TIMEOUT\"");
      assertThat(reply.statusCode()).isEqualTo(422);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=to(2000000000)",
        "=[]\nfor 20000000\t>A1.insert(0,A2)",
        "=create(a)\nfor 20000000\t>A1.insert(0,A2)",
        "=to(50000)\nfor 200\t>A1|=to(50000)",
        "=[1]\nfor 24\t>A1|=A1",
        "=\"x\"\nfor 26\t>A1+=A1",
        "=\"x\"\nfor 26\t>A1=A1/A1",
        "=\"x\"\nfor 26\t>A1=concat(A1,A1)",
        "=\"x\"\nfor 26\t>A1=replace(A1,\"x\",\"xx\")",
        "=to(1000)*20000",
        "=26.iterate(~~+~~,\"x\")"
      })
  void stopsAJobThatHoldsTooMuch(String script) throws Exception {
    try (Server server = start(4, LONG, LONG, LONG)) {
      assertThat(run(server, script + "\n=0").body()).contains("MEMORY_LIMIT");
      assertThat(run(server, "=1").body()).isEqualTo("1\n");
    }
  }

  @Test
  void stopsEndlessRecursion() throws Exception {
    try (Server server = start(4, LONG, LONG, LONG)) {
      assertThat(run(server, "func\treturn func(A1)\n=func(A1)").body()).contains("TOO_DEEP");
    }
  }

  @Test
  void limitsOpenStatementsAndConnections() throws Exception {
    try (Server server = start(4, LONG, LONG, LONG);
        Connection first = Fixtures.connect(server);
        Connection second = Fixtures.connect(server)) {
      assertThatThrownBy(() -> Fixtures.connect(server))
          .hasMessageContaining("2 connections are open");
      ResultSet held = first.createStatement().executeQuery("=to(9000)");
      second.createStatement().execute("=to(9000)");
      assertThatThrownBy(() -> rows(first, "=output(1)"))
          .hasMessageContaining("2 statements are open");
      assertThat(printed).isEmpty();
      held.close();
      assertThat(rows(first, "=1")).containsExactly("1");
    }
  }

  @Test
  void dropsAbandonedResultsAndIdleConnections() throws Exception {
    try (Server server = start(4, LONG, Duration.ofSeconds(1), LONG);
        Connection connection = Fixtures.connect(server)) {
      ResultSet abandoned = connection.createStatement().executeQuery("=to(9000)");
      for (int i = 0; i < 20; i++) {
        assertThat(connection.isValid(5)).isTrue();
        Thread.sleep(100);
      }
      assertThatThrownBy(() -> rows(abandoned)).hasMessageContaining("no longer open");
      Thread.sleep(2000);
      assertThat(connection.isValid(5)).isFalse();
    }
  }

  @Test
  void aStockClientDoesNotRunALostResultAgain() throws Exception {
    try (Server server = start(4, LONG, Duration.ofSeconds(2), LONG);
        Connection stock = Fixtures.connectStock(server, "json")) {
      ResultSet lost = stock.createStatement().executeQuery("=(output(1),to(9000))");
      Thread.sleep(3500);
      assertThatThrownBy(() -> rows(lost)).hasMessageContaining("no such connection");
      assertThat(printed).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Content-Length: 9\r\n\r\n",
        "Content-Length: 9\r\nAuthorization: Bearer " + Fixtures.TOKEN + "\r\n\r\n"
      })
  @Timeout(30)
  void aClientWhoStopsSendingHoldsUpNobody(String headers) throws Exception {
    try (Server server = start(1, LONG, LONG, Duration.ZERO);
        Socket mute = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      mute.getOutputStream().write(("POST /run HTTP/1.1\r\n" + headers).getBytes(UTF_8));
      for (int i = 0; i < 20; i++) {
        assertThat(run(server, "=1").body()).isEqualTo("1\n");
      }
    }
  }

  @Test
  void dropsAClientWhoStopsReading() throws Exception {
    try (Server server = start(1, LONG, SHORT, LONG);
        Socket deaf = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      String script = "=(output(1),to(20000).cursor().(fill(\"x\",100)).conj([~]*50))";
      deaf.getOutputStream()
          .write(
              ("POST /run HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer "
                      + Fixtures.TOKEN
                      + "\r\nContent-Length: "
                      + script.length()
                      + "\r\n\r\n"
                      + script)
                  .getBytes(UTF_8));
      await(() -> !printed.isEmpty());
      assertThat(run(server, "=1").statusCode()).isEqualTo(429);
      await(() -> run(server, "=1").statusCode() == 200);
    }
  }

  @Test
  void shutdownLetsShortJobsFinishAndCancelsTheRest() throws Exception {
    Server server = start(4, LONG, LONG, Duration.ofSeconds(3));
    var brief = begin(posting(server, "/run", ">output(1)\n=sleep(1000)"));
    var endless = begin(posting(server, "/run", ">output(2)\n=sleep(60000)"));
    await(() -> printed.size() == 2);
    CompletableFuture<Void> closing =
        CompletableFuture.runAsync(server::close, work -> new Thread(work).start());
    await(() -> Fixtures.send(Fixtures.request(server, "/health")).statusCode() == 503);
    assertThat(run(server, "=1").body()).contains("SHUTTING_DOWN");
    closing.get();
    assertThat(brief.get().body()).isEqualTo("1000\n");
    assertThat(endless.get().body()).contains("SHUTTING_DOWN");
  }

  @Test
  void shutdownLetsAResultBeReadToItsEnd() throws Exception {
    Server server = start(4, LONG, LONG, LONG);
    try (Connection connection = Fixtures.connect(server)) {
      ResultSet begun = connection.createStatement().executeQuery("=to(9000)");
      CompletableFuture<Void> closing =
          CompletableFuture.runAsync(server::close, work -> new Thread(work).start());
      while (run(server, "=1").statusCode() == 200) {
        Thread.sleep(10);
      }
      assertThat(rows(begun)).hasSize(9000);
      closing.get();
    }
  }

  @Test
  void limitsAStockClientsStatements() throws Exception {
    try (Server server = start(4, LONG, LONG, LONG);
        Connection stock = Fixtures.connectStock(server, "json")) {
      stock.prepareStatement("=1");
      stock.prepareStatement("=2");
      assertThatThrownBy(() -> stock.prepareStatement("=3"))
          .hasFieldOrPropertyWithValue("SQLState", "53000");
    }
  }
}
