package dev.spar.it.roundtrip;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.spar.api.Spar;
import dev.spar.it.roundtrip.AwkwardTables.Kind;
import dev.spar.it.roundtrip.AwkwardTables.Table;
import dev.spar.server.Server;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values go to a script and come back through each interface, in a zone that is not the JVM's. */
class ServingRoundTripTest {
  private static final String TOKEN = "test-token";
  private static final Spar ENGINE = Spar.builder().set("spl.timeZone", AwkwardTables.ZONE).open();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** JSON has only strings for these. */
  private static final String TYPED =
      "rows.run(c_date=date(c_date),c_time=time(c_time),c_datetime=datetime(c_datetime),c_instant=datetime(c_instant))";

  @TempDir static Path root;
  static Server server;

  @BeforeAll
  static void start() throws IOException {
    server = Server.builder(ENGINE).root(root).port(0).token(TOKEN).start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void java(long seed) throws Exception {
    Table table = new AwkwardTables(seed).table(100);
    Table wallClocks =
        table.map(value -> value instanceof ZonedDateTime t ? t.toLocalDateTime() : value);
    Table unzoned = table.map(value -> value instanceof ZonedDateTime t ? t.toInstant() : value);
    table.assertReadBack(
        ENGINE.compile("=rows").call().set("rows", table.members()).withInstants().value());
    wallClocks.assertReadBack(
        ENGINE.compile("=rows").call().set("rows", unzoned.members()).value());

    ScriptEngine scripting = new ScriptEngineManager().getEngineByName("spl");
    scripting.put("spl.timeZone", AwkwardTables.ZONE);
    scripting.put("rows", unzoned.rows());
    wallClocks.assertReadBack(scripting.eval("=rows"));
    scripting.put("spl.withInstants", true);
    table.assertReadBack(scripting.eval("=rows"));
  }

  @Test
  void anInstantFromJavaIsTakenApartInTheJobsZone() {
    Instant instant = Instant.parse("2024-10-27T01:30:00Z");
    for (Object given : List.of(instant, instant.atOffset(ZoneOffset.MIN), Date.from(instant))) {
      assertThat(ENGINE.compile("=[hour(t),long(t)]").call().set("t", given).value())
          .isEqualTo(List.of(2, instant.toEpochMilli()));
    }
  }

  @ParameterizedTest
  @CsvSource({"false,1,100", "false,2,5000", "true,3,100", "true,4,5000"})
  void drivers(boolean remote, long seed, int size) throws Exception {
    Table table = new AwkwardTables(seed).without(Kind.SEQUENCE, Kind.RECORD).table(size);
    Object[][] titled =
        Stream.concat(Stream.of(table.names()), table.rows().stream())
            .map(row -> row.toArray())
            .toArray(Object[][]::new);
    String url = "jdbc:spl:" + (remote ? server.url() : "timeZone=" + AwkwardTables.ZONE);
    try (Connection connection = DriverManager.getConnection(url, "spl", TOKEN)) {
      for (String text : List.of("=?", "=?1.cursor().select(id>0)")) {
        PreparedStatement echo = connection.prepareStatement(text);
        echo.setObject(1, titled);
        List<List<Object>> read = new ArrayList<>();
        for (ResultSet rows = echo.executeQuery(); rows.next(); ) {
          List<Object> row = new ArrayList<>();
          for (String name : table.names()) {
            row.add(rows.getObject(name, classOf(name)));
          }
          read.add(row);
          Instant instant = rows.getObject("c_instant", Instant.class);
          if (instant != null) {
            assertThat(rows.getTimestamp("c_instant").toInstant()).isEqualTo(instant);
            assertThat(rows.getObject("c_instant", LocalDateTime.class))
                .isEqualTo(LocalDateTime.ofInstant(instant, AwkwardTables.ZONE));
          }
        }
        table.assertReadBack(read);
      }
    }
  }

  private static Class<?> classOf(String column) {
    return switch (column) {
      case "c_date" -> LocalDate.class;
      case "c_time" -> LocalTime.class;
      case "c_datetime" -> LocalDateTime.class;
      case "c_instant" -> OffsetDateTime.class;
      default -> Object.class;
    };
  }

  @ParameterizedTest
  @CsvSource({"1,100", "2,100", "3,5000"})
  void httpBodies(long seed, int size) throws Exception {
    Table table = new AwkwardTables(seed).without(Kind.NON_FINITE, Kind.BLOB).table(size);
    String written = serve(table);
    String name = "back" + seed;
    post(
        "{\"script\":"
            + JSON.writeValueAsString(">env(" + name + "," + TYPED + ")")
            + ",\"params\":{\"rows\":"
            + written
            + "}}");
    table.assertReadBack(
        ENGINE.compile("=" + name + "\n>env(" + name + ")").call().withInstants().value());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void httpQueries(long seed) throws Exception {
    Table table =
        new AwkwardTables(seed)
            .without(Kind.NON_FINITE, Kind.BLOB, Kind.SEQUENCE, Kind.RECORD)
            .table(30);
    String name = "sent" + seed;
    Files.writeString(
        root.resolve(name + ".spl"),
        "#"
            + String.join("\n#", table.names())
            + "\n>env("
            + name
            + ",["
            + String.join(",", table.names())
            + "])");
    List<Object> read = new ArrayList<>();
    for (Object row : JSON.readValue(serve(table), List.class)) {
      StringBuilder query = new StringBuilder();
      ((Map<?, ?>) row)
          .forEach(
              (field, value) -> {
                String text =
                    field.equals("c_string") && value != null
                        ? "\"" + value + "\""
                        : String.valueOf(value);
                query.append(field + "=" + URLEncoder.encode(text, StandardCharsets.UTF_8) + "&");
              });
      send(request("/scripts/" + name + "?" + query));
      read.add(ENGINE.compile("=" + name + "\n>env(" + name + ")").call().withInstants().value());
    }
    table.assertReadBack(read);
  }

  /** The server shares this process's {@code env} variables, so a table gets there unspelled. */
  private static String serve(Table table) throws Exception {
    ENGINE.compile(">env(served,rows)").call().set("rows", table.members()).value();
    return post("=served.cursor()\n>env(served)");
  }

  private static String post(String body) throws Exception {
    return send(request("/run").POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(server.url() + path))
        .header("Authorization", "Bearer " + TOKEN);
  }

  private static String send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.body();
  }
}
