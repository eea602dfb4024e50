package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read-only engine on databases whose logins may write. */
class ReadOnlyDatabaseTest {
  private static final String ROWS = "=db.query@i(\"select id from t order by id\")";

  @TempDir Path home;

  private DataFolder filled(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "reading");
    folder.run(
        ">db.execute(\"create table t(id int primary key)\")",
        ">db.execute(\"insert into t values(1),(2)\")");
    return folder;
  }

  private Spar readOnly(DataFolder folder) {
    return folder.spar().confinedTo(home, Set.of(), List.of()).readOnly();
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void itReadsAndChangesNothing(Backend backend) throws SQLException {
    DataFolder writer = filled(backend);
    DataFolder reader = new DataFolder(home, readOnly(writer));
    assertThat(reader.run(ROWS)).isEqualTo("[1, 2]");
    assertThat(
            reader.run(
                "=db.cursor(\"select id, ';' s from t where id in (?);\",[1,2]).select(id>1).fetch().(s)"))
        .isEqualTo("[\";\"]");
    assertThat(reader.run("=db.query@k(\"select 1\")", ">db.commit()", ROWS)).isEqualTo("[1, 2]");
    for (String sql :
        List.of(
            "delete from t",
            "drop table t",
            "insert into t values(3) returning id",
            "with gone as (delete from t returning id) select * from gone",
            "select * into u from t",
            "select 1; commit; delete from t",
            "select 1 --\r; commit",
            "select 1 /*! into @x */",
            "set transaction read write",
            "pragma query_only=0",
            "call p()")) {
      for (String script :
          List.of("=db.execute(sql)", "=db.query(sql)", "=db.cursor(sql).fetch()")) {
        assertThatThrownBy(
                () -> reader.spar().compile(script).call().set("sql", sql).run(),
                "%s of %s",
                script,
                sql)
            .hasMessageFindingMatch("ACCESS_DENIED|takes several statements");
      }
    }
    for (String script :
        List.of("=db.update([{id:3}],t,id;id)", "=db.proc(\"{call p()}\")", "$(db)delete from t")) {
      assertThatThrownBy(() -> reader.run(script), "%s", script)
          .hasMessageContaining("ACCESS_DENIED");
    }
    assertThat(writer.run(ROWS)).isEqualTo("[1, 2]");
  }

  /** The text of these queries shows no change, so only the database can refuse them. */
  @ParameterizedTest
  @EnumSource(value = Backend.class, names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void theDatabaseStopsAFunctionThatWrites(Backend backend) throws SQLException {
    DataFolder writer = filled(backend);
    String definition =
        switch (backend) {
          case POSTGRESQL ->
              "create function wipe() returns int language sql as 'delete from t; select 1'";
          case H2 -> "create alias wipe for 'dev.spar.it.ReadOnlyDatabaseTest$Routine.wipe'";
          default -> "create function wipe() returns int begin delete from t; return 1; end";
        };
    writer.spar().compile(">db.execute(sql)").call().set("sql", definition).run();
    DataFolder reader = new DataFolder(home, readOnly(writer));
    assertThatThrownBy(() -> reader.run("=db.query(\"select wipe()\")"))
        .hasMessageFindingMatch("(?i)read.only|not enough rights");
    if (backend == Backend.POSTGRESQL) {
      assertThatThrownBy(
              () ->
                  reader.run(
                      "=db.query(\"select set_config('transaction_read_only','off',false), wipe()\")"))
          .hasMessageContaining("read-write mode");
    }
    assertThat(writer.run(ROWS)).isEqualTo("[1, 2]");
    assertThat(writer.run("=db.query(\"select wipe()\")", ROWS)).isEqualTo("[]");
  }

  @Test
  void sqliteIsToldToo() throws SQLException {
    assertThat(
            new DataFolder(home, readOnly(filled(Backend.SQLITE)))
                .run("=db.query@1(\"select * from pragma_query_only\")"))
        .isEqualTo("1");
  }

  public static final class Routine {
    private Routine() {}

    public static int wipe(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        return statement.executeUpdate("delete from t");
      }
    }
  }
}
