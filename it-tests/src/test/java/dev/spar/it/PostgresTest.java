package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real server shows. */
class PostgresTest {
  @TempDir Path home;

  /** Runs the script in its arguments, with the settings of the system properties. */
  public static void main(String[] lines) {
    System.out.print(Notation.write(Spar.open().compile(String.join("\n", lines)).call().value()));
  }

  @Test
  void fiveMillionRowsStreamThroughASmallHeap() throws Exception {
    Map<String, String> source = PostgresServer.get().newDatabase("large");
    Path config =
        Files.writeString(
            home.resolve("spar.properties"),
            """
            spl.pushdown=off
            datasource.big.url=%s
            datasource.big.user=%s
            datasource.big.passwordEnv=BIG_PASSWORD
            """
                .formatted(source.get("url"), PostgresServer.USER));
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx128m",
            "-Dspl.config=" + config,
            "-cp",
            System.getProperty("java.class.path"),
            PostgresTest.class.getName(),
            "=connect(\"big\").cursor@x(\"select n, lpad(n::text,60,'x') s from generate_series(1,5000000) n\")",
            "=A1.total(count(1),sum(n),sum(len(s)))");
    java.environment().put("BIG_PASSWORD", PostgresServer.PASSWORD);
    java.environment().remove("JAVA_TOOL_OPTIONS");
    Process process = java.redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .endsWith("[5000000, 12500002500000, 300000000]");
  }

  @Test
  void aRefusedPasswordIsNotShown() {
    String url = PostgresServer.get().url("postgres");
    Spar spar =
        Spar.builder()
            .dataSource("wrong", Map.of("url", url + "?user=spar&password=guess-1"))
            .dataSource(
                "malformed",
                Map.of("url", url + "/x/y?password=guess-2", "driver", "org.postgresql.Driver"))
            .dataSource(
                "right", Map.of("url", url, "user", "spar", "password", PostgresServer.PASSWORD))
            .open();
    for (String name : List.of("wrong", "malformed")) {
      assertThatThrownBy(() -> spar.testConnection(name))
          .hasMessageContaining(name)
          .hasMessageNotContaining("guess")
          .hasNoCause();
    }
    assertThat(spar.testConnection("right")).startsWith("PostgreSQL ");
  }

  @Test
  void typesThatSplLacksBecomeTextOrSequences() throws SQLException {
    DataFolder folder = Backend.POSTGRESQL.open(home, "kinds");
    assertThat(
            folder.run(
                "=db.query@1(\"select '[1]'::jsonb,array[1,null],2.50,interval '1 day' is null,"
                    + "'00000000-0000-0000-0000-000000000001'::uuid,'NaN'::numeric=0,1.5::real\")"))
        .isEqualTo(
            "[\"[1]\", [1, null], 2.5m, false, \"00000000-0000-0000-0000-000000000001\", false, 1.5]");
    assertThat(
            folder.run(
                "=interval@s(db.query@1(\"select timestamptz '2024-01-01 12:00+02'\"),db.query@1(\"select timestamptz '2024-01-01 12:00+00'\"))"))
        .isEqualTo("7200");
    assertThatThrownBy(() -> folder.run("=db.query(\"select 'infinity'::date\")"))
        .hasMessageContaining("infinite date");
  }

  @Test
  void moneyFloatsAndArraysAreReadExactly() throws SQLException {
    assertThat(
            Backend.POSTGRESQL
                .open(home, "exact")
                .run(
                    "=db.query@1(\"select 1234.56::money, '-0.5'::money, 0.1::real, '10:00+02'::timetz,"
                        + " '{10:00:00.123}'::time[], '{1500-02-28}'::date[], '{2024-03-31 02:30}'::timestamp[]\")",
                    ">A1(5)=millisecond(A1(5)(1))",
                    "=A1"))
        .isEqualTo(
            "[1234.56m, -0.5m, 0.1, \"10:00:00+02\", 123, [date\"1500-02-28\"], [datetime\"2024-03-31 02:30:00\"]]");
  }

  @Test
  void aStringTakesTheTypeOfItsColumn() throws SQLException {
    assertThat(
            Backend.POSTGRESQL
                .open(home, "typed")
                .run(
                    ">db.execute(\"create table t(u uuid, j jsonb)\"),u=\"00000000-0000-0000-0000-000000000001\"",
                    ">db.execute(\"insert into t values(?,?),(null,?)\",u,\"[1]\",\"{}\")",
                    "=db.query@1(\"select j, concat(?,'b'), ? is null from t where u=? and u in (?) and u=any(?)\",\"a\",\"a\",u,[u],[u])"))
        .isEqualTo("[\"[1]\", \"ab\", false]");
  }

  @Test
  void sqlThatGaveFewRowsMayGiveManyNextTime() throws SQLException {
    assertThat(
            Backend.POSTGRESQL
                .open(home, "lookups")
                .with("spl.pushdown", "off")
                .run(
                    "=[1,2,4096,4097,0,9000,9000,3].(db.query(\"select generate_series(1,?) n\",~).len())"))
        .isEqualTo("[1, 2, 4096, 4097, 0, 9000, 9000, 3]");
  }

  @Test
  void proceduresGiveValuesAndTables() throws SQLException {
    assertThat(
            Backend.POSTGRESQL
                .open(home, "calls")
                .run(
                    ">db.execute(\"create function upto(n int) returns refcursor language plpgsql as $$ declare c refcursor; begin open c for select generate_series(1,n) as x; return c; end $$\")",
                    "=db.proc(\"{?=call upto(?)}\",:101:\"o\":rows,2:1:\"i\":)",
                    ">db.proc(\"{?=call upper(?)}\",:11:\"o\":loud,\"a\":11:\"i\":)",
                    "=[A2.(x),rows.len(),loud,db.isolate@s(),db.query@1(\"show transaction_isolation\")]"))
        .isEqualTo("[[1, 2], 2, \"A\", \"c\", \"serializable\"]");
  }

  @Test
  void aCollationThatIgnoresCaseDoesNotReachTheAnswer() throws SQLException {
    assertThat(
            Backend.POSTGRESQL
                .open(home, "cases")
                .run(
                    ">db.execute(\"create collation loose (provider=icu, locale='und-u-ks-level2', deterministic=false)\")",
                    ">db.execute(\"create table t as select s collate loose as s from unnest(array['a','A','a']) s\")",
                    "=db.cursor(\"select * from t\").groups(s;count(1):n)",
                    "=[A3,db.cursor(\"select * from t\").select(s==\"A\").total(count(1))]"))
        .isEqualTo("[[{s:\"A\", n:1}, {s:\"a\", n:2}], 1]");
  }
}
