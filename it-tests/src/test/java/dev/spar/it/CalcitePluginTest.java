package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plain Calcite connection, which knows Spar only by the name of its schema factory. */
class CalcitePluginTest {
  private static final String EXAMPLE =
      "jdbc:calcite:lex=JAVA;model=../examples/calcite-model.json";
  private static final String JOIN =
      "select c.client, s.rises from streaks s join clients c on s.client = c.client"
          + " where c.city = 'Oakby' order by 1";

  @Test
  void joinsTheResultOfAScriptToAFile() throws SQLException {
    assertThat(rows(EXAMPLE, JOIN)).containsExactly("ARO 2", "DUN 1");
  }

  @Test
  void pushesFiltersAndColumnsIntoTheScan() throws SQLException {
    assertThat(rows(EXAMPLE, "explain plan for " + JOIN).get(0))
        .contains("source=[clients.csv], filters=[[=($1, 'Oakby')]], columns=[[client, city]]")
        .doesNotContain("$condition");
  }

  @Test
  void callsAScriptWithArguments() throws SQLException {
    assertThat(
            rows(
                EXAMPLE,
                "select a.rises, b.rises from table(streaks(50)) a join table(streaks(301)) b using (client) order by 1"))
        .containsExactly("1 1", "3 1");
  }

  @Test
  void runsTheUrlAndTheQueryOfTheDocs() throws IOException, SQLException {
    Matcher shown =
        Pattern.compile("(jdbc:calcite:.*)\n```\n\n```sql\n(.*)")
            .matcher(Files.readString(Path.of("../docs/calcite-plugin.md")));
    assertThat(shown.find()).isTrue();
    assertThat(rows(shown.group(1).replace("=examples", "=../examples"), shown.group(2)))
        .containsExactlyInAnyOrder("Oakby 2", "Oakby 1");
  }

  @Test
  void leavesTheHostItsOwnParametersAndArithmetic() throws SQLException {
    assertThat(
            rows(
                EXAMPLE,
                "select oid, `day` from orders where amount / 100 = 2 and oid < ? and `day` < date '2024-02-01'",
                5))
        .containsExactly("2 2024-01-06");
    assertThat(rows(EXAMPLE, "select count(*) from orders where client in ('ARO', 'DUN')"))
        .containsExactly("4");
  }

  @Test
  void givesEachKindOfArgumentToTheScript(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("echo.spl"), "#a\n#b\n#c\n#d=7\n=new(a+\"!\":a,b*2:b,year(c):c,d)");
    assertThat(rows(urlOf(folder), "select * from table(echo('it''s', 1.25, date '2024-03-05'))"))
        .containsExactly("it's! 2.5 2024 7");
  }

  @Test
  void typesAColumnFromAllItsRows(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("t.csv"), "n,code\n" + "1,1\n".repeat(500_000) + "0.5,x\n");
    assertThat(rows(urlOf(folder), "select sum(n), max(code) from t"))
        .containsExactly("500000.5 x");
  }

  @Test
  void seesAFileThatHasChanged(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("t.csv"), "n\n1\n");
    try (Connection connection = DriverManager.getConnection(urlOf(folder))) {
      assertThat(rows(connection, "select * from t")).containsExactly("1");
      Files.writeString(folder.resolve("t.csv"), "n,m\nx,2\n");
      assertThat(rows(connection, "select * from t")).containsExactly("x 2");
    }
  }

  @Test
  void aFailingScriptNamesItsCellAndSpoilsNoOtherTable(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("bad.spl"), "=nothing+1");
    Files.writeString(folder.resolve("good.spl"), "=to(2).new(~:n)");
    assertThatThrownBy(() -> rows(urlOf(folder), "select * from bad"))
        .hasStackTraceContaining("bad.spl, cell A1");
    assertThat(rows(urlOf(folder), "select n from good")).containsExactly("1", "2");
  }

  private static String urlOf(Path folder) {
    return "jdbc:calcite:lex=JAVA;schemaFactory=dev.spar.calcite.SplSchemaFactory;schema.directory="
        + folder.toString().replace('\\', '/');
  }

  private static List<String> rows(String url, String sql, Object... arguments)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return rows(connection, sql, arguments);
    }
  }

  private static List<String> rows(Connection connection, String sql, Object... arguments)
      throws SQLException {
    List<String> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          StringJoiner row = new StringJoiner(" ");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row.toString());
        }
      }
    }
    return rows;
  }
}
