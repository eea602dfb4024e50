package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When a transaction begins and ends, and what becomes of the changes that queries make. */
class TransactionTest {
  private static final String IDS = "=db.query@i(\"select id from t order by id\")";

  /** Each way of reading, to its end or not. */
  private static final List<String> READS =
      List.of(
          "db.query(\"select * from t\").len()",
          "db.query(\"select * from t\").select(id>1).to(1)",
          "db.query@1(\"select * from t\")",
          "db.query([1,2],\"select * from t where id=?\",~)",
          "db.cursor(\"select * from t\").fetch()",
          "db.cursor(\"select * from t\").fetch@x(1)",
          "db.isolate()");

  @TempDir Path home;

  private DataFolder twoRows(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "work");
    folder.run(
        ">db.execute(\"create table t(id int primary key)\"),db.execute(\"insert into t values(1),(2)\")");
    return folder;
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aFinishedReadNeitherBlocksOthersNorMissesTheirChanges(Backend backend) throws SQLException {
    DataFolder folder = twoRows(backend);
    int rows = 2;
    for (String read : READS) {
      rows++;
      assertThat(
              folder.run(
                  "=" + read,
                  ">connect(\"db\").execute(\"insert into t values(?)\"," + rows + ")",
                  "=[db.query@1(\"select count(*) from t\"),A1](1)"))
          .as(read)
          .isEqualTo(String.valueOf(rows));
    }
  }

  @Test
  void onlyKeptWorkAndOpenCursorsAreIdleInATransaction() throws SQLException {
    DataFolder folder = twoRows(Backend.POSTGRESQL).with("spl.batchRows", "2");
    String state =
        "=[connect(\"db\").query@1(\"select state from pg_stat_activity where pid=?\",A1),A2](1)";
    String pid = "=db.query@1(\"select pg_backend_pid()\")";
    READS.forEach(
        read -> assertThat(folder.run(pid, "=" + read, state)).as(read).isEqualTo("\"idle\""));
    for (String kept :
        List.of(
            "db.query@k(\"select * from t\").len()",
            "db.query@1(\"select * from t for update\")",
            "(db.isolate@r(),db.query@1(\"select * from t\"))",
            "(c=db.cursor(\"select generate_series(1,100000)\"),c.fetch(1))")) {
      assertThat(folder.run(pid, "=" + kept, state)).as(kept).isEqualTo("\"idle in transaction\"");
    }
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aReadDoesNotCommitKeptWork(Backend backend) throws SQLException {
    DataFolder folder = twoRows(backend);
    folder.run(">db.execute@k(\"insert into t values(3)\")", ">" + String.join(",", READS));
    assertThatThrownBy(
            () ->
                folder
                    .with("spl.batchRows", "2")
                    .run(
                        ">db.execute(to(3,2500)|1,\"insert into t values(?)\",~+db.query@1(\"select 0\"))"))
        .hasMessageContaining("[DATABASE]");
    assertThat(folder.run(IDS)).isEqualTo("[1, 2]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void whatAQueryInsertsIsKept(Backend backend) throws SQLException {
    DataFolder folder = twoRows(backend);
    String insert =
        backend == Backend.H2
            ? "select id from final table (insert into t values(?))"
            : "insert into t values(?) returning id";
    String sql = '"' + insert + '"';
    assertThat(folder.run("=db.query@x(" + sql + ",3)")).isEqualTo("[{id:3}]");
    assertThat(folder.run("=db.query@1(" + sql + ",4)")).isEqualTo("4");
    assertThat(folder.run("$(db)" + insert + ";5", "=A1.id")).isEqualTo("5");
    folder.run(">db.query([6]," + sql + ",~),db.cursor(" + sql + ",7)");
    folder.run(">db.query([8],\"select * from t where id=?\",db.query@1(" + sql + ",~))");

    folder.run(">db.query@k(" + sql + ",9),db.query(" + sql + ",10),db.rollback()");
    PushdownTest.explain(folder, "=db.query(" + sql + ",11)");
    assertThat(folder.run(IDS)).isEqualTo("[1, 2, 3, 4, 5, 6, 7, 8]");
  }

  @Test
  void aCellOfSqlMayChangeRowsAfterWith() throws SQLException {
    DataFolder folder = twoRows(Backend.POSTGRESQL);
    assertThat(
            folder.run(
                "$(db)with n as (insert into t values(3) returning id) select * from n",
                "$(db)with n as (select 4) insert into t select * from n",
                ">db.query(\"update t set id=id*10 where id=(select id from t where id=4 for update) returning id\")",
                "=[A1.id,A2]"))
        .isEqualTo("[3, 1]");
    assertThat(folder.run(IDS)).isEqualTo("[1, 2, 3, 40]");
  }

  @Test
  void aFunctionWithEffectsRunsOnceForEveryRow() throws SQLException {
    DataFolder folder = Backend.POSTGRESQL.open(home, "effects");
    folder.run(
        ">db.execute(\"create table log(x int)\")",
        ">db.execute(\"create function mark(x int) returns int language sql as 'insert into log values(x) returning x'\")",
        ">db.execute(\"create view marks as select mark(g) x from generate_series(1,9000) g\")",
        ">db.execute(\"create view \\\"Outer\\\" as select * from marks\")");
    for (String query :
        List.of(
            "query(\"select mark(g) x from generate_series(1,9000) g\").to(1)",
            "query(\"select * from marks\").select(x<0).len()",
            "query(\"select * from \\\"Outer\\\"\").to(1)",
            "query(\"select * from marks\")",
            "query@1(\"select * from marks\")",
            "query@1([0,1],\"select mark(g+?) from generate_series(1,4500) g\",~)",
            "cursor@x(\"select * from marks\").total(max(x))")) {
      folder.run("=db." + query, "=0");
      assertThat(folder.run("=db.execute(\"delete from log\")")).as(query).isEqualTo("9000");
    }
  }

  @Test
  void postgresDoesMaintenance() throws SQLException {
    assertThat(
            twoRows(Backend.POSTGRESQL)
                .run(
                    ">db.query@1(\"select * from t\"),db.execute(\"vacuum analyze t\")",
                    "$(db)create index concurrently i on t(id)",
                    "=db.query@1(\"select reltuples from pg_class where relname='i'\")"))
        .isEqualTo("2.0");
  }

  @Test
  void aReadOnlySourceDoesNoMaintenance() throws SQLException {
    Map<String, String> source = new HashMap<>(Backend.POSTGRESQL.newDatabase(home, "guarded"));
    source.put("property.readOnly", "true");
    assertThatThrownBy(
            () -> Backend.folder(home, source).run(">db.execute(\"create table t(id int)\")"))
        .hasMessageContaining("read-only");
  }

  @Test
  void sqliteTakesPragmasAndVacuum() throws SQLException {
    DataFolder folder = twoRows(Backend.SQLITE);
    folder.run(">db.execute(\"create table c(id references t)\"),db.execute(\"vacuum\")");
    assertThat(folder.run("=db.query@1(\"pragma journal_mode=wal\")")).isEqualTo("\"wal\"");
    for (String enable :
        List.of(
            ">db.execute(\"pragma foreign_keys=on\")",
            ">db.execute@k(\"pragma foreign_keys(1)\")",
            ">db.execute(\"pragma foreign_keys=on; create table if not exists d(x)\")",
            "$(db)pragma foreign_keys=on")) {
      assertThatThrownBy(() -> folder.run(enable, ">db.execute(\"insert into c values(9)\")"))
          .hasMessageContaining("FOREIGN KEY");
    }
    assertThatThrownBy(
            () ->
                folder.run(
                    ">db.execute@k(\"delete from t\"),db.execute(\"pragma foreign_keys=on\")"))
        .hasMessageContaining("in a transaction");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void severalStatementsRunAllOrNone(Backend backend) throws SQLException {
    DataFolder folder = twoRows(backend);
    folder.run(">db.execute(\"insert into t values(3); insert into t values(4);\")");
    assertThatThrownBy(
            () -> folder.run(">db.execute(\"insert into t values(5); insert into t values(1)\")"))
        .hasMessageContaining("[DATABASE]");
    assertThat(folder.run(IDS)).isEqualTo("[1, 2, 3, 4]");
  }
}
