package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Call;
import dev.spar.api.SparException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Connections, statements and transactions, on each database. */
class DatabaseTest {
  private static final String NAMES = "=db.query@i(\"select name from t order by id\")";

  @TempDir Path home;

  private DataFolder staff(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "staff");
    folder.run(
        ">db.execute(\"create table t(id int primary key, name varchar(40), pay float8)\")",
        ">db.execute([\"a\",\"b\",\"c\"],\"insert into t values(?,?,?)\",#,~,#*1.5)");
    return folder;
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void valuesComeBackAsTheyWent(Backend backend) throws SQLException {
    String blob = backend == Backend.POSTGRESQL ? "bytea" : "blob";
    String datetime = backend.isMariadb() ? "datetime" : "timestamp";
    assertThat(
            backend
                .open(home, "kinds")
                .run(
                    ">db.execute(\"create table k(a int,b bigint,c float8,d varchar(20),e boolean,f date,g time,h "
                        + datetime
                        + ",i "
                        + blob
                        + ")\")",
                    "=[0,9007199254740993,0.1,\"it's 汉?\",false,date(\"2024-02-29\"),time(\"23:00:00\"),datetime(\"2024-03-31 02:30:00\"),blob([1,2])]",
                    ">db.execute([A2,9.(null)],\"insert into k values(?,?,?,?,?,?,?,?,?)\",~(1),~(2),~(3),~(4),~(5),~(6),~(7),~(8),~(9))",
                    "=db.query(\"select * from k\").(~.array())==[A2,9.(null)]"))
        .isEqualTo("true");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aSequenceFillsAListEvenIfItIsEmpty(Backend backend) throws SQLException {
    assertThat(
            staff(backend)
                .run(
                    "=db.query@i(\"select id from t /* ? */ where name<>'?' and id in (?) and id<? order by id\",[1,2,3],3)",
                    "=db.query@i(\"select id from t where id in (?)\",[])",
                    "=db.query@i(\"select id from t where id not in (?) order by id\",[])",
                    "=[A1,A2,A3]"))
        .isEqualTo("[[1, 2], [], [1, 2, 3]]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aListMayBeLongerThanAStatementHasParameters(Backend backend) throws SQLException {
    assertThat(
            staff(backend)
                .run(
                    "=db.query@i(\"select id from t where id in (?) order by id\",to(2,%d))"
                        .formatted(backend == Backend.SQLITE ? 260_000 : 70_000),
                    "=db.query@i(\"select id from t where name not in (?)\",[\"a\",\"b\"]|70000.(\"'\\\"\"/~))",
                    "=db.query@i(\"select id from t where pay in (?)\",20000.(~+0.5)).sort()",
                    "=db.query@i(\"select id from t where id not in (?)\",to(2,20000)|[null])",
                    "=[A1,A2,A3,A4]"))
        .isEqualTo("[[2, 3], [3], [1, 3], []]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2"})
  void aSequenceIsAnArrayWhereSqlNeedsOne(Backend backend) throws SQLException {
    assertThat(
            staff(backend)
                .run(
                    "=db.query@i(\"select id from t where id = any(?) order by id\",[1,2.5,3])",
                    "=db.query@i(\"select id from t /* /* ? */ ? */ where name <> all(?)\",[\"a\",\"b\"])",
                    "=db.query@i(\"select id from t where id = any(?)\",[])",
                    "=db.query@1(\"select cast(? as int array)\",[7,null])",
                    "=[A1,A2,A3,A4]"))
        .isEqualTo("[[1, 3], [3], [], [7, null]]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aDecimalIsComparedAsANumber(Backend backend) throws SQLException {
    assertThat(
            staff(backend)
                .run(
                    "=[\"8\",\"8.99\",\"8.12345678901234567890123\",\"100\"].(decimal(~))",
                    "=A1.(db.query(\"select sum(pay) from t having sum(pay)>?\",~).len())"))
        .isEqualTo("[1, 1, 1, 0]");
  }

  @Test
  void sqliteRefusesNanRatherThanStoreNull() throws SQLException {
    DataFolder folder = staff(Backend.SQLITE);
    assertThatThrownBy(() -> folder.run(">db.execute(\"update t set pay=?\",0/0)"))
        .hasMessageContaining("no NaN");
  }

  @Test
  void aRowOfH2IsASequence() throws SQLException {
    assertThat(
            Backend.H2
                .open(home, "rows")
                .run("=db.query@1(\"select row(1,row('a',date '1500-02-28'))\")"))
        .isEqualTo("[1, [\"a\", date\"1500-02-28\"]]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void updateTakesTheKeyOfATemporaryTable(Backend backend) throws SQLException {
    String name = backend == Backend.H2 ? "u" : "t"; // In the others it may hide a table.
    String local = backend == Backend.H2 ? "local " : "";
    assertThat(
            staff(backend)
                .run(
                    ">db.execute(\"create %stemporary table %s(id int, name varchar(9) primary key)\")"
                        .formatted(local, name),
                    ">db.update(create(id,name).record([1,\"a\",1,\"b\",2,\"a\"]),%s)"
                        .formatted(name),
                    "=db.query@i(\"select id from %s order by name\")".formatted(name)))
        .isEqualTo("[2, 1]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2"})
  void updateTakesTheKeyOfATableLaterOnTheSearchPath(Backend backend) throws SQLException {
    String path = backend == Backend.H2 ? "schema_search_path " : "search_path=";
    assertThat(
            backend
                .open(home, "path")
                .run(
                    ">db.execute(\"create schema far; create table far.u(id int primary key, n int)\")",
                    ">db.execute(\"set " + path + "public,far\")",
                    ">db.update(create(id,n).record([1,5,1,6]),u)",
                    "=db.query@i(\"select n from far.u\")"))
        .isEqualTo("[6]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aMissingValueIsNotNull(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    assertThatThrownBy(() -> folder.run(">db.execute(\"update t set name=?,pay=?\",\"x\")"))
        .isInstanceOf(SparException.class);
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void uncommittedWorkEndsWithItsJob(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    folder.run(">db.execute@k(\"delete from t\")");
    folder.run(">db.execute@k(\"delete from t\"),db.close()");
    assertThat(folder.run(NAMES)).isEqualTo("[\"a\", \"b\", \"c\"]");
    assertThatThrownBy(() -> folder.run(">db.close()", NAMES)).hasMessageContaining("is closed");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aSavepointUndoesPartOfATransaction(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    folder.run(
        ">db.execute@k(\"delete from t where id=1\"),db.savepoint(\"it's\")",
        ">db.execute@k(\"delete from t\"),db.rollback(\"it's\"),db.commit()");
    assertThat(folder.run(NAMES)).isEqualTo("[\"b\", \"c\"]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aFailedCallUndoesItselfAndNothingEarlier(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    assertThat(
            folder.run(
                "=connect@e(\"db\")",
                ">A1.execute@k(\"delete from t where id=1\")",
                ">A1.execute@k([7,8,2],\"insert into t(id) values(?)\",~)",
                "=[A1.error()!=0,A1.query(\"nonsense\"),ifstring(A1.error@m()),A1.commit(),A1.error()]"))
        .isEqualTo("[true, null, true, null, 0]");
    folder.run(
        ">db.execute@k(\"delete from t where id=2\")",
        "try\t=db.cursor(\"select nosuch from t\")",
        ">db.commit()");
    assertThat(folder.run(NAMES)).isEqualTo("[\"c\"]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void aCursorDoesNotSeeLaterChangesAndOutlivesACommit(Backend backend) throws SQLException {
    assertThat(
            staff(backend)
                .with("spl.batchRows", "1000")
                .run(
                    "=db.cursor(\"select id from t order by id\").select(id>1)",
                    ">db.execute(to(4,10000),\"insert into t(id) values(?)\",~)",
                    "=db.cursor(\"select id from t\")",
                    "for A3,3000\t>db.execute(A4,\"insert into t(id) values(?)\",id+10000)",
                    "=[A1.fetch().(id),db.query@1(\"select count(*) from t\")]"))
        .isEqualTo("[[2, 3], 20000]");
  }

  @Test
  void aProgramCursorThatFeedsAWriteMayUseTheConnection() throws SQLException {
    DataFolder folder = staff(Backend.H2);
    folder.run(
        "func\treturn db.query(\"select id+3 id,name from t where id=1\")",
        ">db.execute(cursor@c(A1),\"insert into t(id,name) values(?,?)\",id,name)");
    assertThat(folder.run(NAMES)).isEqualTo("[\"a\", \"b\", \"c\", \"a\"]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void updateFindsTheKeyAndTakesRecordsInOrder(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    assertThat(
            folder.run(
                "=db.update(create(ID,NAME).record([2,\"x\",5,\"y\",5,\"z\"]).cursor(),"
                    + (backend.isMariadb() ? "t)" : "T)")))
        .isEqualTo("3");
    folder.run(">db.update@u(create(k,n).record([1,\"u\",9,\"u\"]),t,id:k,name:n+\"!\";id)");
    assertThat(folder.run(NAMES)).isEqualTo("[\"u!\", \"x\", \"c\", \"z\"]");
    assertThat(folder.run("=db.query@1(\"select pay from t where id=2\")")).isEqualTo("3.0");
    folder.run("=db.query(\"select * from t\")", ">db.update(A1.select(id>3):A1,t)");
    assertThat(folder.run(NAMES)).isEqualTo("[\"z\"]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2", "SQLITE"})
  void namesAndValuesStayText(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    assertThat(
            folder.run(
                ">db.execute(\"create table \\\"My Order\\\"(\\\"from\\\" int,\\\"a b\\\" varchar(40))\")",
                ">db.update(create('from','a b').record([null,\"'); delete from t --\"]),\"My Order\";'from')",
                ">db.update(create('from','a b').record([null,\"again\"]),\"My Order\";'from')",
                "=db.query(\"select * from \\\"My Order\\\"\").(#2)"))
        .isEqualTo("[\"again\"]");
    assertThatThrownBy(() -> folder.run(">db.update@a(create(id),\"t\\\" --\")"))
        .hasMessageContaining("[DATABASE]");
    assertThatThrownBy(() -> folder.run(">db.update@a(create(id,nmae).record([1,2]),t)"))
        .hasMessageContaining("Did you mean name?");
    assertThat(folder.run(NAMES)).isEqualTo("[\"a\", \"b\", \"c\"]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void explainingWritesNothing(Backend backend) throws SQLException {
    DataFolder folder = staff(backend);
    PushdownTest.explain(
        folder,
        ">db.execute(\"drop table t\"),db.update@a(create(id).record([9]),t)\n"
            + ">db.execute([1],\"delete from t where id=?\",~),db.commit()");
    assertThat(folder.run(NAMES)).isEqualTo("[\"a\", \"b\", \"c\"]");
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void cancellingAJobEndsItsStatement(Backend backend) throws Exception {
    String endless =
        switch (backend) {
          case POSTGRESQL -> "select pg_sleep(3000)";
          case MARIADB, MYSQL -> "select sleep(3000)";
          case H2 -> "select sum(x%7) from system_range(1,2000000000000) r(x)";
          case SQLITE ->
              "with recursive r(x) as (select 1 union all select x from r) select count(*) from r";
        };
    Call call = backend.open(home, "slow").spar().compile("=db.query(\"" + endless + "\")").call();
    CompletableFuture<Object> result = CompletableFuture.supplyAsync(call::value);
    while (!result.isDone()) {
      Thread.sleep(700);
      call.cancel("enough");
    }
    assertThatThrownBy(result::get).hasMessageContaining("enough [CANCELLED]");
  }
}
