package dev.spar.server;

import static dev.spar.server.Fixtures.column;
import static dev.spar.server.Fixtures.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sqlline.SqlLine;

/** What Spar's own drivers add. */
abstract class WholeJdbcSuite extends CoreJdbcSuite {
  @Test
  void givesSeveralResults() throws SQLException {
    assertThat(statement.execute("=result 1,null\nresult to(9000).cursor()\nreturn \"x\""))
        .isTrue();
    ResultSet first = statement.getResultSet();
    assertThat(rows(first)).containsExactly("1");
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(first.isClosed()).isTrue();
    assertThat(statement.getResultSet()).isNull();
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(rows(statement.getResultSet())).hasSize(9000);
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(rows(statement.getResultSet())).containsExactly("x");
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.execute("=null")).isFalse();
    assertThat(statement.getResultSet()).isNull();
    assertThat(rows(statement.executeQuery("=return null,2"))).containsExactly("null");
    assertThat(statement.getMoreResults()).isTrue();
    assertThat(rows(statement.getResultSet())).containsExactly("2");
  }

  @Test
  void aPreparedStatementStopsAtMaxRows() throws SQLException {
    PreparedStatement numbers = connection.prepareStatement("=to(10)");
    numbers.setMaxRows(3);
    assertThat(rows(numbers.executeQuery())).containsExactly("1", "2", "3");
  }

  @Test
  void warnsThatResultsNeitherScrollNorUpdate() throws SQLException {
    assertThat((Object) connection.getWarnings()).isNull();
    Statement scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    assertThat(connection.getWarnings().getMessage()).contains("forward-only");
    assertThat(scrolling.executeQuery("=1").getType()).isEqualTo(ResultSet.TYPE_FORWARD_ONLY);
    connection.clearWarnings();
    assertThat((Object) connection.getWarnings()).isNull();
    connection.prepareStatement("=1", ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
    assertThat(connection.getWarnings().getMessage()).contains("read-only");
    connection.clearWarnings();
    connection.prepareCall("call add", ResultSet.TYPE_SCROLL_SENSITIVE, ResultSet.CONCUR_READ_ONLY);
    assertThat(connection.getWarnings().getSQLState()).isEqualTo("01S02");
  }

  @Test
  void timestampsKeepMicrosecondsAndInstantsTheirPlaceInTime() throws SQLException {
    Timestamp clock = Timestamp.valueOf("1969-12-31 23:59:59.999999");
    Instant instant = Instant.parse("2024-10-27T01:30:00.000001Z");
    PreparedStatement echo =
        connection.prepareStatement("=new(?:clock,?:instant,139089982.45:real)");
    echo.setTimestamp(1, clock);
    echo.setObject(2, instant);
    ResultSet row = echo.executeQuery();
    row.next();
    assertThat(row.getObject(1)).isEqualTo(clock);
    assertThat(row.getString(1)).isEqualTo("1969-12-31 23:59:59.999999");
    assertThat(row.getMetaData().getColumnType(2)).isEqualTo(Types.TIMESTAMP);
    assertThat(row.getObject(2)).isEqualTo(Timestamp.from(instant));
    Calendar tokyo = new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo"));
    assertThat(row.getTimestamp(2, tokyo)).isEqualTo(Timestamp.from(instant));
    assertThat(row.getObject(2, Instant.class)).isEqualTo(instant);
    assertThat(row.getString(3)).isEqualTo("139089982.45");
  }

  @Test
  void decimalsKeepEachItsOwnScale() throws SQLException {
    assertThat(rows(connection, "=[\"1.5\",\"-1.25\",null,\"10\"].(decimal(~))|[7]"))
        .containsExactly("1.5", "-1.25", "null", "10", "7");
  }

  @Test
  void bindsByName() throws SQLException {
    CallableStatement call = connection.prepareCall("{call sub/echo(?,?)}");
    call.setString("y", "why");
    call.setInt(1, 4);
    assertThat(rows(call.executeQuery())).containsExactly("4", "why");
    call.setInt("z", 1);
    assertThatThrownBy(call::execute).hasMessageContaining("no parameter z");
    assertThatThrownBy(() -> call.registerOutParameter(1, Types.INTEGER))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThat(call.getParameterMetaData().getParameterCount()).isEqualTo(2);
  }

  @Test
  void bindsSequencesAndTables() throws SQLException {
    PreparedStatement sums =
        connection.prepareStatement("=[?1.sum(),?2.len(),?3.sum(b),year(?4),arg1(1)]");
    sums.setObject(1, new int[] {1, 2, 3});
    sums.setObject(2, List.of("a", "b"));
    sums.setObject(3, new Object[][] {{"a", "b"}, {1, 10}, {2, 20}});
    sums.setObject(4, LocalDate.of(1999, 1, 1));
    assertThat(rows(sums.executeQuery())).containsExactly("6", "2", "30", "1999", "1");
  }

  @Test
  void callsCollectsABatch() throws SQLException {
    PreparedStatement calls = connection.prepareStatement("calls sub/echo(?,?)");
    for (int i = 1; i <= 2; i++) {
      calls.setInt(1, i);
      calls.setString(2, "s" + i);
      calls.addBatch();
    }
    assertThat(rows(calls.executeQuery())).containsExactly("[1,2]", "[\"s1\",\"s2\"]");
  }

  @Test
  void gettersConvertAndGetObjectDoesNot() throws SQLException {
    assertThat(headings("=[1,\"x\"]")).containsExactly("Field JAVA_OBJECT");
    ResultSet values =
        statement.executeQuery("=[\"12\",2.5,10000000000,datetime(2021,3,14,2,30,0)]");
    values.next();
    assertThat(values.getObject(1)).isEqualTo("12");
    assertThat(values.getInt(1)).isEqualTo(12);
    values.next();
    assertThat(values.getInt(1)).isEqualTo(2);
    values.next();
    assertThatThrownBy(() -> values.getInt(1)).isInstanceOf(SQLDataException.class);
    values.next();
    assertThat(values.getObject(1, LocalDateTime.class)).isEqualTo("2021-03-14T02:30");
    assertThat(
            values
                .getTimestamp(1, new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo")))
                .toInstant())
        .isEqualTo("2021-03-13T17:30:00Z");
    assertThatThrownBy(() -> values.getArray(1))
        .isInstanceOf(SQLFeatureNotSupportedException.class);
    assertThat(values.next()).isFalse();
    assertThatThrownBy(() -> values.getObject(1)).hasMessageContaining("no current row");
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"})
  void momentsAreThoseOfJavaAcrossChangesOfTheClock(String zone) throws SQLException {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      ResultSet moments =
          statement.executeQuery(
              "=[1500,1899,2011].conj((start=datetime(~,1,1,0,0,0),17520.(elapse@s(start,~*1800))))");
      while (moments.next()) {
        LocalDateTime moment = moments.getObject(1, LocalDateTime.class);
        assertThat(moments.getTimestamp(1).toLocalDateTime())
            .isEqualTo(Timestamp.valueOf(moment).toLocalDateTime());
        assertThat(moments.getDate(1).toLocalDate())
            .isEqualTo(Date.valueOf(moment.toLocalDate()).toLocalDate());
      }
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void prefersTheExactLabel() throws SQLException {
    ResultSet row = statement.executeQuery("={a:1,A:2}");
    row.next();
    assertThat(List.of(row.getInt("a"), row.getInt("A"))).containsExactly(1, 2);
  }

  @Test
  void aCircleOfRecordsSpoilsOnlyItsOwnValue() throws SQLException {
    ResultSet row = statement.executeQuery("==new(1:id,null:self)\n>A1.self=A1\nreturn A1");
    row.next();
    assertThat(row.getInt("id")).isEqualTo(1);
    assertThatThrownBy(() -> row.getString("self")).hasMessageContaining("too deep");
  }

  @Test
  void timesOutAndCarriesOn() throws SQLException {
    statement.setQueryTimeout(1);
    assertThatThrownBy(() -> statement.execute("=" + Fixtures.ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);
    statement.setQueryTimeout(0);
    assertThat(rows(statement.executeQuery("=1"))).containsExactly("1");
  }

  @Test
  void isCancelledFromAnotherThread() throws Exception {
    String started = "started" + System.nanoTime();
    FutureTask<Boolean> running =
        new FutureTask<>(() -> statement.execute("=(env(" + started + ",1),sleep(100000))"));
    new Thread(running).start();
    Fixtures.await(() -> rows(connection, "=ifv(" + started + ")").contains("true"));
    statement.cancel();
    assertThatThrownBy(running::get)
        .cause()
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    assertThat(rows(statement.executeQuery("=1"))).containsExactly("1");
  }

  @Test
  void closingClosesWhatHangsOnIt() throws SQLException {
    statement.closeOnCompletion();
    statement.executeQuery("=to(9000)").close();
    assertThat(statement.isClosed()).isTrue();
    ResultSet open = connection.createStatement().executeQuery("=to(9000)");
    assertThat(connection.isValid(5)).isTrue();
    connection.close();
    assertThat(open.isClosed()).isTrue();
    assertThat(connection.isValid(5)).isFalse();
  }

  @Test
  void answersEveryQuestionOfABrowser() throws Exception {
    for (Method question : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] zeros =
          Arrays.stream(question.getParameterTypes())
              .map(type -> Array.get(Array.newInstance(type, 1), 0))
              .toArray();
      assertThat(question.invoke(connection.getMetaData(), zeros))
          .as(question.getName())
          .isNotNull();
    }
  }

  @Test
  void listsScriptsAsProcedures() throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    assertThat(column(about.getProcedures(null, null, null), "PROCEDURE_NAME"))
        .containsExactly("add", "sub/echo");
    assertThat(column(about.getProcedureColumns(null, null, "add", "%"), "COLUMN_NAME"))
        .containsExactly("a", "b");
  }

  @Test
  void sqlLineListsTablesAndRunsSplAndSql() throws Exception {
    Path commands =
        Files.writeString(
            home.resolve("commands.sql"),
            "!tables\n!columns \"emp.csv\"\n=to(3).sum()*111;\ncall add(4000,321);\nselect name from emp.csv where id=2;\n");
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    SqlLine client = new SqlLine();
    client.setOutputStream(shown);
    client.setErrorStream(shown);
    String[] arguments = {
      "-u",
      connection.getMetaData().getURL(),
      "-n",
      "spl",
      "-p",
      Fixtures.TOKEN,
      "--outputformat=csv",
      "--historyfile=" + home.resolve("history"),
      "--run=" + commands
    };
    assertThat(client.begin(arguments, InputStream.nullInputStream(), false))
        .as(shown.toString(UTF_8))
        .isEqualTo(SqlLine.Status.OK);
    assertThat(shown.toString(UTF_8))
        .contains("'emp.csv','TABLE'", "'hired'", "'666'", "'4321'", "'Bob'")
        .doesNotContain("Error");
  }
}
