package dev.spar.server;

import static dev.spar.server.Fixtures.await;
import static dev.spar.server.Fixtures.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.spar.api.Spar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients and proxies send a request again when its reply does not come. */
@Timeout(120)
class ResendTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path root;
  private final List<String> printed = new CopyOnWriteArrayList<>();
  private final AtomicBoolean loseReply = new AtomicBoolean();
  private final AtomicBoolean sendTwice = new AtomicBoolean();
  private Server server;
  private HttpServer proxy;

  @BeforeEach
  void start() throws IOException {
    server =
        Server.builder(Spar.builder().output(printed::add).open())
            .root(root)
            .port(0)
            .token(Fixtures.TOKEN)
            .start();
    proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext("/", this::forward);
    proxy.start();
  }

  @AfterEach
  void stop() {
    proxy.stop(0);
    server.close();
  }

  private Connection connect(String urlForm) throws SQLException {
    return DriverManager.getConnection(
        urlForm.replace("PROXY", "http://127.0.0.1:" + proxy.getAddress().getPort()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:spl:PROXY",
        "jdbc:avatica:remote:url=PROXY",
        "jdbc:avatica:remote:url=PROXY;serialization=protobuf"
      })
  void aLostReplyIsAnErrorAndASecondExecutionIsNot(String url) throws Exception {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.execute(">output(1)");
      statement.execute(">output(1)");
      assertThat(printed).hasSize(2);
      loseReply.set(true);
      assertThatThrownBy(() -> statement.execute(">output(1)"))
          .hasMessageContaining("will not run it again");
      assertThat(printed).hasSize(3);
      statement.execute(">output(1)");
      assertThat(printed).hasSize(4);
    }
  }

  @Test
  void aRequestThatComesAgainWhileItRunsRunsOnce() throws Exception {
    try (Connection own = connect("jdbc:spl:PROXY");
        Connection stock = connect("jdbc:avatica:remote:url=PROXY")) {
      sendTwice.set(true);
      assertThat(rows(stock, "=(output(1),sleep(1500))")).containsExactly("1500");
      sendTwice.set(true);
      assertThatThrownBy(() -> rows(own, "=(output(2),sleep(1500))"))
          .hasMessageContaining("will not run it again");
      assertThat(printed).containsExactly("1\n", "2\n");
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    HttpRequest.Builder request =
        Fixtures.request(server, exchange.getRequestURI().getPath())
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    exchange
        .getRequestHeaders()
        .getOrDefault("Cookie", List.of())
        .forEach(cookie -> request.header("Cookie", cookie));
    boolean runs = new String(body, ISO_8859_1).contains("output");
    try (exchange) {
      if (runs && sendTwice.getAndSet(false)) {
        int before = printed.size();
        var unused = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
        await(() -> printed.size() > before);
      }
      HttpResponse<byte[]> reply =
          HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      if (!(runs && loseReply.getAndSet(false))) {
        for (String name : List.of("Content-Type", "Set-Cookie")) {
          reply
              .headers()
              .firstValue(name)
              .ifPresent(value -> exchange.getResponseHeaders().set(name, value));
        }
        exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
        exchange.getResponseBody().write(reply.body());
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
