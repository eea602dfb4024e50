package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        .containsSubsequence(
            "SparToEnumerableConverter(table=[clients.csv])", "SparFilter(does=[=($1, 'Oakby')])")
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

  @Test
  void showsAScriptsNodesUnderTheHosts(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("t.csv"), "k,v\na,1\na,2\nb,5\na,4\n");
    Files.writeString(
        folder.resolve("runs.spl"),
        "#least=0\n=T(\"t.csv\").select(v>=least)\n=A1.group@o(k;~.sum(v):total)\nreturn A2");
    for (String table : List.of("runs", "table(runs(0))", "table(runs(cast(0 as integer) + 0))")) {
      String query =
          "select k, sum(total) from "
              + table
              + " where total > 3 group by k order by 2 desc limit 1";
      assertThat(rows(urlOf(folder), "explain plan for " + query).get(0))
          .startsWith("SparToEnumerableConverter")
          .containsSubsequence(
              "SparTop", "SparAggregate", "SparFilter", "SparOrderedGroup", "SparScan");
      assertThat(rows(urlOf(folder), query)).containsExactly("b 5");
    }
  }

  /**
   * The host computes all that follows a union with no rows of its own, and so gives the expected
   * answer.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select n / 2, -n / 2, n * 3 - 1, x / 2, n + x from %s",
        "select avg(n), avg(x), avg(d), sum(d), min(s), max(`day`), count(b), count(distinct s) from %s",
        "select s, avg(n), count(*), sum(n) filter (where b) from %s group by s order by s",
        "select sum(n), count(*), avg(d) from %s where n > 100",
        "select n from %s order by n",
        "select n from %s order by n desc limit 2",
        "select s, n from %s order by s nulls first, n desc nulls last limit 3 offset 1",
        "select n from %s limit 2 offset 1",
        "select n from %s limit 0",
        "select d from %s where d > 5",
        "select d from %s where d = 7.5 or d < 1.255",
        "select d * 2, d + 0.001, d / 3, d * d, d * x, cast(d as integer), cast(x as integer) from %s",
        "select n from %s where s <> 'a' and upper(s) = 'BB'",
        "select n from %s where not (n in (1, 3))",
        "select n from %s where s like 'b%%' or s in ('a', 'c', 'dd', 'e', 'f', 'g', 'h', 'i', 'jjj')",
        "select n from %s where x > 1.5 or x = 0.1",
        "select n from %s where n > 2.5",
        "select case when n > 2 then 'large' else 's' end || '.', coalesce(n, 0) from %s",
        "select n from %s where `at` = timestamp '2024-01-01 10:00:00.123'",
        "select n from %s where `at` >= timestamp '2024-01-01 10:00:00.123'",
        "select count(distinct `at`) from %s",
        "select distinct b from %s order by b",
        "select s, count(*) from %s group by rollup(s) order by 1, 2",
        "select n, sum(n) over (order by n) from %s order by n",
        "select n from (select * from %s order by n desc limit 4) where n < 7 order by n",
        "select a.n, c.n from %1$s a join %1$s c on a.s = c.s where a.n < c.n order by 1, 2",
        "select n from %1$s a where exists (select 1 from %1$s c where c.n > a.n and c.s = a.s)",
      })
  void meansWhatTheHostWould(String query, @TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("t.spl"),
"""
=create(n,x,d,s,b,day,at)
>A1.insert(0,1,0.1,decimal("1.25"),"a",true,date("2024-01-02"),datetime("2024-01-01 10:00:00.123456","yyyy-MM-dd HH:mm:ss.SSSSSS"))
>A1.insert(0,7,2,decimal("7.50"),"bb",false,date("2024-03-02"),datetime("2024-01-01 10:00:00.123999","yyyy-MM-dd HH:mm:ss.SSSSSS"))
>A1.insert(0,null,null,null,null,null,null,null)
>A1.insert(0,-3,2.75,decimal("-12345.67"),"a",true,date("2023-01-02"),datetime("2023-01-01 10:00:00"))
>A1.insert(0,3,1.5,decimal("5.01"),"B",false,null,null)
return A1""");
    String hosts = "(select * from t union all select * from t where rand() > 2 limit 100)";
    assertThat(rows(urlOf(folder), query.formatted("t")))
        .isEqualTo(rows(urlOf(folder), query.formatted(hosts)));
  }

  @Test
  void fitsDecimalsIntoTheHostsDigits(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("t.spl"),
        "=[\"1.25\",\"7.5\",\"12345678.01\"].new(decimal(~):d,decimal(#)/3:third)");
    assertThat(rows(urlOf(folder), "select sum(d), count(*) from t"))
        .containsExactly("12345686.76 3");
    assertThat(rows(urlOf(folder), "select count(*) from t where d > 5")).containsExactly("2");
    assertThat(rows(urlOf(folder), "select count(*) from t where third < 500 and third > 0.5"))
        .containsExactly("2");
  }

  @Test
  void streamsAScriptsCursor(@TempDir Path folder) throws Exception {
    // A reader that went on to the last row would fail there.
    Files.writeString(
        folder.resolve("huge.spl"),
        "=xjoinx(to(6000).cursor():a;to(5000).cursor():b).new((a-1)*5000+b:n).derive(if(n>20000000,date(n,\"x\",[]),\"row\"):s)");
    try (Connection connection = DriverManager.getConnection(urlOf(folder))) {
      assertThat(rows(connection, "select * from huge limit 1")).containsExactly("1 row");
      assertThat(rows(connection, "select upper(s) from huge where mod(n, 2) = 0 limit 1"))
          .containsExactly("ROW");
      List<String> columns = new ArrayList<>();
      try (ResultSet listed = connection.getMetaData().getColumns(null, null, "huge", null)) {
        while (listed.next()) {
          columns.add(listed.getString("COLUMN_NAME") + " " + listed.getInt("DATA_TYPE"));
        }
      }
      assertThat(columns).containsExactly("n " + Types.BIGINT, "s " + Types.VARCHAR);
    }
  }

  @Test
  void aLateValueOfAnotherTypeFailsOneQuery(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("late.spl"), "=to(1200000).cursor().new(if(~<1200000,1,0.5):n)");
    try (Connection connection = DriverManager.getConnection(urlOf(folder))) {
      assertThatThrownBy(() -> rows(connection, "select sum(n) from late"))
          .hasStackTraceContaining("Prepare it again");
      assertThat(rows(connection, "select sum(n) from late")).containsExactly("1199999.5");
    }
  }

  @Test
  void seesThatWhatAScriptReadsHasChanged(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("t.csv"), "n\n1\n");
    Files.writeString(folder.resolve("view.spl"), "=T(\"t.csv\")");
    String url = "jdbc:h2:mem:retyped";
    Files.writeString(
        folder.resolve("stored.spl"),
        "=connect(\"org.h2.Driver\",\"" + url + "\").query@x(\"select * from t\")");
    try (Connection connection = DriverManager.getConnection(urlOf(folder));
        Connection h2 = DriverManager.getConnection(url)) {
      h2.createStatement().execute("create table t as select 1 n");
      assertThat(rows(connection, "select * from `view` union all select * from stored"))
          .containsExactly("1", "1");
      PreparedStatement early = connection.prepareStatement("select n + 1 from `view`");
      Files.writeString(folder.resolve("t.csv"), "n,m\nx,2\n");
      h2.createStatement().execute("drop table t; create table t as select 'y' n, 3 m");
      assertThat(rows(connection, "select * from `view` union all select * from stored"))
          .containsExactly("x 2", "y 3");
      assertThatThrownBy(() -> early.executeQuery().next())
          .hasStackTraceContaining("not as they were when the query was prepared");
    }
  }

  @Test
  void bindsParametersToAScriptsArguments(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("t.csv"), "who,v,day\na,1,2024-01-01\nb,2.5,2024-02-01\nb,4,2024-03-01\n");
    Files.writeString(
        folder.resolve("sales.spl"),
        "#name\n#since=2020-01-01\n=T(\"t.csv\").select(who==name && day>=since)");
    Files.writeString(
        folder.resolve("counting.spl"), "#n\n/@declare n int required\n=to(n).new(~:i)");
    try (Connection connection = DriverManager.getConnection(urlOf(folder));
        PreparedStatement sums =
            connection.prepareStatement("select sum(v) from table(sales(?)) where v > ?")) {
      for (String who : List.of("a", "b")) {
        sums.setString(1, who);
        sums.setDouble(2, 0);
        ResultSet sum = sums.executeQuery();
        assertThat(sum.next()).isTrue();
        assertThat(sum.getDouble(1)).isEqualTo(who.equals("a") ? 1 : 6.5);
      }
      assertThat(rows(connection, "select v from table(sales('b', ?))", Date.valueOf("2024-02-15")))
          .containsExactly("4.0");
      assertThat(
              rows(
                  connection,
                  "select v from table(sales(?, cast(? as date)))",
                  "b",
                  Date.valueOf("2024-02-15")))
          .containsExactly("4.0");
      assertThat(rows(connection, "select i from table(counting(?)) order by i desc limit ?", 3, 2))
          .containsExactly("3", "2");
      assertThat(
              rows(
                  connection,
                  "select k, i from (values 1, 2) v(k), lateral table(counting(k)) order by 1, 2"))
          .containsExactly("1 1", "2 1", "2 2");
    }
  }

  @Test
  void sparsOwnDriverTakesScriptsAsTables() throws SQLException {
    String url = "jdbc:spl:home=../examples/calcite";
    assertThat(rows(url, JOIN.replace("clients", "clients.csv"))).containsExactly("ARO 2", "DUN 1");
    assertThat(rows(url, "select max(rises) from streaks.spl"))
        .isEqualTo(rows(EXAMPLE, "select max(rises) from streaks"));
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
