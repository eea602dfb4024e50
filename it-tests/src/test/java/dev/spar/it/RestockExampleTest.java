package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example that joins Excel, CSV, JSON and a database, and fills a template. */
class RestockExampleTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private final Script script =
      Spar.builder().set("spl.home", ROOT).open().load(ROOT.resolve("examples/restock-order.spl"));

  @Test
  void readsTheQuotesFromAFileByDefault() {
    assertThat(Notation.write(script.call().value()))
        .isEqualTo(
            "[{name:\"Bolt M8\", quantity:200, price:0.25}, {name:\"Washer\", quantity:30, price:0.05},"
                + " {name:\"Hinge\", quantity:24, price:3.5}]");
  }

  @Test
  void fillsTheTemplateFromAReply(@TempDir Path folder) throws IOException {
    byte[] reply =
        Files.readString(ROOT.resolve("examples/data/restock/quotes.json"))
            .replace("Oakby", "Elmton")
            .getBytes(StandardCharsets.UTF_8);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/quotes",
        exchange -> {
          exchange.sendResponseHeaders(200, reply.length);
          exchange.getResponseBody().write(reply);
          exchange.close();
        });
    server.start();
    try {
      script
          .call()
          .set("url", "http://127.0.0.1:" + server.getAddress().getPort() + "/quotes")
          .set("report", folder.resolve("order.xlsx").toString())
          .value();
    } finally {
      server.stop(0);
    }
    assertThat(new DataFolder(folder).run("=file(\"order.xlsx\").xlsimport@w().m([2,3,8])"))
        .isEqualTo(
            "[[\"Supplier\", \"Elmton Hardware\"], [\"Total\", 135.5], [\"Hinge\", 24, 3.5]]");
  }
}
