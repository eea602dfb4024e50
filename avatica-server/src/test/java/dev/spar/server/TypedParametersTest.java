package dev.spar.server;

import static dev.spar.server.Fixtures.posting;
import static dev.spar.server.Fixtures.request;
import static dev.spar.server.Fixtures.rows;
import static dev.spar.server.Fixtures.run;
import static dev.spar.server.Fixtures.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.spar.api.Script;
import dev.spar.api.Session;
import dev.spar.api.Spar;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Declared types, and the types of defaults, through each way to call a script. */
@Timeout(120)
class TypedParametersTest {
  private static final String ORDERS =
      """
      #who=1
      #zip=01234
      #since=2024-01-31
      /@declare who int required The customer	/@declare zip string	/@declare since date
      return [who,zip,since].(typeof@x(~)/":"/~).concat(" ")
      """;

  @TempDir static Path root;
  static Server server;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(root.resolve("orders.spl"), ORDERS);
    Files.writeString(
        root.resolve("guided.spl"),
        "#n=1\n#s=abc\n#d=2024-01-01\n#x\nreturn [n,s,d,x].(typeof@x(~)).concat(\" \")");
    server = Fixtures.serving(root).start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Object converted(String type, String text) {
    return Spar.open()
        .compile("#x\n/@declare x " + type + "\nreturn x")
        .call()
        .setText("x", text)
        .withInstants()
        .value();
  }

  static Stream<Arguments> fitting() {
    return Stream.of(
        arguments("int", "007", 7),
        arguments("int", "3.0", 3),
        arguments("int", "", null),
        arguments("long", "5", 5L),
        arguments("float", "2", 2.0),
        arguments("float", "5%", 0.05),
        arguments("decimal", "1.50", new BigDecimal("1.50")),
        arguments("string", "1.50", "1.50"),
        arguments("string", "null", "null"),
        arguments("boolean", "TRUE", true),
        arguments("date", "2024-03-05 00:00:00", LocalDate.of(2024, 3, 5)),
        arguments("time", "09:30:00.25", LocalTime.of(9, 30, 0, 250_000_000)),
        arguments("datetime", "2024-03-05", LocalDateTime.of(2024, 3, 5, 0, 0)),
        arguments(
            "datetime",
            "2024-03-05T01:00:00+01:00",
            Instant.parse("2024-03-05T00:00:00Z").atZone(ZoneId.systemDefault())),
        arguments("blob", "AQI=", new byte[] {1, 2}),
        arguments("record", "{a:1}", Map.of("a", 1)),
        arguments("any", "2.5", 2.5),
        arguments("int[]", "[1, \"2\",null]", Arrays.asList(1, 2, null)),
        arguments("int[]", "4", List.of(4)),
        arguments("string[]", "[007,1.50,\"a b\"]", List.of("007", "1.50", "a b")),
        arguments("record[]", "[{a:1}]", List.of(Map.of("a", 1))));
  }

  @ParameterizedTest
  @MethodSource("fitting")
  void textIsReadAsTheDeclaredType(String type, String text, Object expected) {
    assertThat(converted(type, text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "int;2.5",
        "int;3000000000",
        "int;abc",
        "int;1+1",
        "long;1e30",
        "float;1e400",
        "decimal;NaN",
        "boolean;1",
        "date;2024-02-30",
        "date;2024-03-05 10:00:00",
        "date;5",
        "time;25:00:00",
        "datetime;10:00:00",
        "blob;*",
        "record;[1]",
        "int[];[1,x]",
        "int[];1,2",
        "int[];[[1]]"
      })
  void anUnfitValueIsRefusedByName(String type, String text) {
    assertThatThrownBy(() -> converted(type, text)).hasMessageContaining("parameter x must be");
  }

  @ParameterizedTest
  @CsvSource({
    "/@declare x integer,there is no type integer",
    "/@declare y int,has no parameter y",
    "/@declare x,malformed",
    "/@declare x int\t/@declare x long,declared twice",
    "/@declare x date,must be a date"
  })
  void aFlawedDeclarationFailsTheCheckAndTheRun(String cells, String reason) {
    Script script = Spar.open().compile("#x=1\n" + cells + "\n=x");
    assertThat(script.check()).singleElement().asString().contains(reason);
    assertThatThrownBy(() -> script.call().run()).hasMessageContaining(reason);
  }

  @Test
  void overHttp() throws Exception {
    String expected = "int:3 string:007 date:2024-01-31";
    assertThat(send(posting(server, "/scripts/orders", "{\"who\":\"3\",\"zip\":\"007\"}")).body())
        .contains(expected);
    assertThat(send(request(server, "/scripts/orders?who=003&zip=007")).body()).contains(expected);
    assertThat(send(request(server, "/orders.spl(3,007)")).body()).isEqualTo(expected);
    assertThat(send(request(server, "/orders/3")).body()).contains("string:01234");
    HttpResponse<String> missing = send(request(server, "/scripts/orders"));
    assertThat(missing.statusCode()).isEqualTo(400);
    assertThat(missing.body()).contains("the parameter who is required");
    assertThat(send(request(server, "/orders?who=x")).body()).contains("who must be an int");
  }

  @Test
  void fromAnotherScript() throws Exception {
    assertThat(run(server, "=call(\"orders.spl\",\"3\",12)").body()).contains("int:3 string:12");
    assertThat(run(server, "=call(\"orders.spl\")").body()).contains("who is required");
    assertThat(run(server, "=call(\"guided.spl\",\"3\")").body()).contains("string string date");
  }

  @Test
  void aDefaultsTypeGuidesTheConversion() throws Exception {
    String json = "{\"n\":\"2.5\",\"s\":\"3\",\"d\":\"2024-05-06\",\"x\":\"3\"}";
    assertThat(send(posting(server, "/scripts/guided", json)).body())
        .contains("float string date string");
    assertThat(send(request(server, "/scripts/guided?n=all&s=12&d=7&x=12")).body())
        .contains("string string int int");
    assertThat(send(request(server, "/scripts/guided?n=%223%22&x=1")).body())
        .contains("string string date int");
    assertThat(send(request(server, "/guided?s=12&x=1")).body()).isEqualTo("int int date int");
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "remote", "json", "protobuf"})
  void overJdbc(String driver) throws Exception {
    try (Connection connection =
        switch (driver) {
          case "embedded" -> DriverManager.getConnection("jdbc:spl:home=" + root);
          case "remote" -> Fixtures.connect(server);
          default -> Fixtures.connectStock(server, driver);
        }) {
      PreparedStatement call = connection.prepareStatement("call orders(?,\"z\",?)");
      ParameterMetaData about = call.getParameterMetaData();
      assertThat(about.getParameterTypeName(1)).isEqualTo("INTEGER");
      assertThat(about.getParameterTypeName(2)).isEqualTo("DATE");
      call.setString(1, "3");
      call.setString(2, "2024-05-06");
      assertThat(rows(call.executeQuery())).containsExactly("int:3 string:z date:2024-05-06");
      call.setDouble(1, 3.5);
      assertThatThrownBy(call::executeQuery).hasMessageContaining("who must be an int");
      assertThatThrownBy(() -> rows(connection, "call orders()"))
          .hasMessageContaining("who is required");

      PreparedStatement guided = connection.prepareStatement("call guided(?,?,\"2024-05-06\",1)");
      guided.setString(1, "3");
      guided.setString(2, "3");
      assertThat(rows(guided.executeQuery())).containsExactly("int string string int");
    }
  }

  @Test
  void theDriverDescribesAScriptsParameters() throws Exception {
    try (Connection connection = Fixtures.connect(server)) {

      List<String> columns = new ArrayList<>();
      for (ResultSet each = connection.getMetaData().getProcedureColumns(null, null, "orders", "%");
          each.next(); ) {
        StringJoiner column = new StringJoiner("|");
        for (String label : List.of("COLUMN_NAME", "TYPE_NAME", "IS_NULLABLE", "COLUMN_DEF")) {
          column.add(each.getString(label));
        }
        columns.add(column.toString());
      }
      assertThat(columns)
          .containsExactly(
              "who|INTEGER|NO|null", "zip|VARCHAR|YES|'01234'", "since|DATE|YES|2024-01-31");
    }
  }

  @Test
  void inTheConsoleTheSavedValueServesARequiredParameter() throws Exception {
    Spar engine = Spar.open();
    try (Session session = engine.session();
        Connection remote = Fixtures.connect(server)) {
      assertThat(session.edit(engine.compile(ORDERS)).run())
          .isEqualTo("int:1 string:01234 date:2024-01-31");
      assertThat(rows(remote, "=" + ORDERS)).containsExactly("int:1 string:01234 date:2024-01-31");
      session.edit(engine.compile(ORDERS.replace("zip string", "zip long")));
      assertThat(session.run()).isEqualTo("int:1 long:1234 date:2024-01-31");
      session.edit(engine.compile(ORDERS.replace("#who=1", "#who")));
      assertThatThrownBy(session::run).hasMessageContaining("who is required");
    }
  }
}
