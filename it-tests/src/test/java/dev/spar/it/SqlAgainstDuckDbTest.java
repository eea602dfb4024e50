package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Fields;
import dev.spar.api.Result;
import dev.spar.api.Rows;
import dev.spar.api.Spar;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same queries on the same files, by Spar in each planner mode and by DuckDB. */
class SqlAgainstDuckDbTest {
  private static final Path FOLDER = Path.of("src/test/resources/sql").toAbsolutePath();
  private static final Pattern ORDERED = Pattern.compile("order by [^()]*(\\(\\w+\\)[^()]*)?$");
  private static final List<Map<String, String>> MODES =
      List.of(
          Map.of(),
          Map.of("spl.planner", "never"),
          Map.of("spl.planner", "always", "spl.batchRows", "3"));

  private static Connection duck;

  @BeforeAll
  static void connect() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement setup = duck.createStatement()) {
      setup.execute("set default_null_order = 'nulls_first_on_asc_last_on_desc'");
      for (String table : List.of("emp", "dept", "sale", "none")) {
        setup.execute(
            "create table \"%s\" as from read_csv('%s', header = true)"
                .formatted(table, FOLDER.resolve(table + ".csv")));
      }
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duck.close();
  }

  static List<String> queries() throws IOException {
    return Files.readAllLines(FOLDER.resolve("queries.sql")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("--"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheSameRows(String query) throws SQLException {
    List<String> expected =
        byDuckDb(
            query.replace(") ignore nulls", " ignore nulls)").replaceAll("(\\w+)\\.csv", "\"$1\""));
    for (Map<String, String> mode : MODES) {
      List<String> actual = bySpar(query, mode);
      if (!ORDERED.matcher(query).find()) {
        Collections.sort(expected);
        Collections.sort(actual);
      }
      assertThat(String.join(" ", actual))
          .as("%s %s", query, mode)
          .isEqualTo(String.join(" ", expected));
    }
  }

  private static List<String> bySpar(String query, Map<String, String> mode) {
    List<String> rows = new ArrayList<>();
    Spar engine = Spar.builder().set("spl.home", FOLDER).open().with(mode);
    try (Result result = engine.sql(query).call().run()) {
      if (result.value() instanceof Rows cursor) {
        cursor.forEachRemaining(row -> rows.add(shown(((Fields) row).values())));
      }
    }
    return rows;
  }

  private static List<String> byDuckDb(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        List<Object> values = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          values.add(result.getObject(column));
        }
        rows.add(shown(values));
      }
    }
    return rows;
  }

  private static String shown(Collection<Object> row) {
    return row.stream().map(SqlAgainstDuckDbTest::shown).toList().toString();
  }

  private static String shown(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString())
          .setScale(9, RoundingMode.HALF_UP)
          .stripTrailingZeros()
          .toPlainString();
    }
    return value instanceof String
        ? "'" + value + "'"
        : String.valueOf(value instanceof Timestamp moment ? moment.toLocalDateTime() : value);
  }
}
