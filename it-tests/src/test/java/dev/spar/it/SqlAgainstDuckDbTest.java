package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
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

  private static final String ZONE = "Europe/Berlin";

  private static Connection duck;

  @BeforeAll
  static void connect() throws SQLException {
    duck = SqlRows.openDuckDb();
    try (Statement setup = duck.createStatement()) {
      setup.execute("set TimeZone = '" + ZONE + "'");
      setup.execute("create table post as from '%s'".formatted(FOLDER.resolve("post.json")));
      for (String table : List.of("emp", "dept", "sale", "none", "tick", "quote")) {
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
    List<String> lines = new ArrayList<>(Files.readAllLines(FOLDER.resolve("queries.sql")));
    lines.addAll(Files.readAllLines(FOLDER.resolve("everyday.sql")));
    return lines.stream().filter(line -> !line.isBlank() && !line.startsWith("--")).toList();
  }

  /**
   * @param line a query, and after {@code ==>} DuckDB's spelling of it, if that differs
   */
  @ParameterizedTest
  @MethodSource("queries")
  void givesTheSameRows(String line) throws SQLException {
    String query = line.replaceAll(" ==> .*", "");
    List<String> expected =
        SqlRows.of(
            duck,
            line.replaceAll(".* ==> ", "")
                .replace(") ignore nulls", " ignore nulls)")
                .replaceAll("(\\w+)\\.(csv|json)", "\"$1\""));
    for (Map<String, String> mode : MODES) {
      List<String> actual =
          SqlRows.of(
              Spar.builder().set("spl.home", FOLDER).set("spl.timeZone", ZONE).open().with(mode),
              query);
      if (!ORDERED.matcher(query).find()) {
        Collections.sort(expected);
        Collections.sort(actual);
      }
      assertThat(String.join(" ", actual))
          .as("%s %s", query, mode)
          .isEqualTo(String.join(" ", expected));
    }
  }
}
