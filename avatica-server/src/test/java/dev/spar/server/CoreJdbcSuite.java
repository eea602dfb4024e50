package dev.spar.server;

import static dev.spar.server.Fixtures.column;
import static dev.spar.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every driver does, Avatica's own included. */
@Timeout(120)
abstract class CoreJdbcSuite {
  @TempDir Path home;
  Server server;
  Connection connection;
  Statement statement;

  abstract Connection connect() throws Exception;

  /** For a test that has changed the default time zone. */
  Connection connectInNewZone() throws Exception {
    return connect();
  }

  Server server() throws IOException {
    if (server == null) {
      server = Fixtures.serving(home).start();
    }
    return server;
  }

  @BeforeEach
  void open() throws Exception {
    Fixtures.fill(home);
    connection = connect();
    statement = connection.createStatement();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
    if (server != null) {
      server.close();
    }
  }

  List<String> headings(String text) throws SQLException {
    ResultSetMetaData columns = statement.executeQuery(text).getMetaData();
    List<String> headings = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      assertThat(JDBCType.valueOf(columns.getColumnType(i)).getName())
          .isEqualTo(columns.getColumnTypeName(i));
      headings.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
    }
    return headings;
  }

  @Test
  void runsExpressionsAndScripts() throws SQLException {
    assertThat(rows(connection, "=1+2")).containsExactly("3");
    assertThat(rows(connection, "==5\n=A1+1")).containsExactly("6");
    assertThat(rows(connection, "=1\n=A1+1")).containsExactly("2");
    assertThat(rows(connection, "=return 7")).containsExactly("7");
    assertThat(rows(connection, ">x=2\n=x*4")).containsExactly("8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "call add(2,3);5",
        "{CALL add(2,3)};5",
        "call add;11",
        "call 'add'(2);12",
        "call \"add.spl\"();11",
        "add(2,3,4);5",
        "add 2,1+2;5",
        "add;11",
        "`call add(2,3) ;`;5",
        "add(,3);3"
      })
  void callsScripts(String text, String sum) throws SQLException {
    assertThat(rows(connection, text)).containsExactly(sum);
  }

  @Test
  void runsSql() throws SQLException {
    assertThat(rows(connection, "select name, id+1 from emp.csv\nwhere id>1"))
        .containsExactly("Bob|3", "Cy|4");
    assertThat(rows(connection, "$()select name from emp.csv where id=?;2")).containsExactly("Bob");
    assertThat(rows(connection, "$select count(*) from \"emp.csv\"")).containsExactly("3");
    for (String rest : List.of("", "where id>9", "where 1=0", "limit 0")) {
      assertThat(
              headings(
                  "select name, id+1, cast(id as bigint) n, pay, hired, pay::decimal(9,2) d, pay>1 b, null::date e, now() t from emp.csv "
                      + rest))
          .containsExactly(
              "name VARCHAR",
              "_2 BIGINT",
              "n BIGINT",
              "pay DOUBLE",
              "hired DATE",
              "d DECIMAL",
              "b BOOLEAN",
              "e DATE",
              "t TIMESTAMP");
    }
    assertThat(headings("select max(hired) d, sum(pay) s from emp.csv where id>9"))
        .containsExactly("d DATE", "s DOUBLE");
    assertThat(
            rows(
                connection,
                "select {fn UCASE(\"emp.csv\".\"name\")} from \"emp.csv\" where id=2 and {d '2024-03-01'} < current_date"))
        .containsExactly("BOB");
    PreparedStatement query =
        connection.prepareStatement("select id from emp.csv where name=? or name='?'");
    query.setString(1, "Cy");
    assertThat(rows(query.executeQuery())).containsExactly("3");
    query.setString(1, "x' or 'a'='a");
    assertThat(rows(query.executeQuery())).isEmpty();
  }

  @Test
  void givesEachShapeItsColumns() throws SQLException {
    assertThat(headings("=1+2")).containsExactly("Field BIGINT");
    assertThat(headings("=[1,2.5]")).containsExactly("Field DOUBLE");
    assertThat(headings("=[date(2020,1,1),now()]")).containsExactly("Field TIMESTAMP");
    assertThat(headings("=create(a,b)")).containsExactly("a VARCHAR", "b VARCHAR");
    assertThat(headings("=[null,{a:1}]")).containsExactly("Field VARCHAR");
    assertThat(headings("=[].cursor()")).containsExactly("Field VARCHAR");
    assertThat(headings("=T(\"emp.csv\")"))
        .containsExactly("id INTEGER", "name VARCHAR", "pay DOUBLE", "hired DATE");
    assertThat(rows(connection, "=[{a:1,b:2},{b:3},4]"))
        .containsExactly("1|2", "null|3", "null|null");
    assertThat(rows(connection, "={a:[1,\"x\"],b:{c:null}}"))
        .containsExactly("[1,\"x\"]|{\"c\":null}");
    assertThat(rows(connection, "=[1,\"x\",[2]]")).containsExactly("1", "x", "[2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Kathmandu", "America/Los_Angeles"})
  void valuesGoThereAndBackInAnyZone(String zone) throws Exception {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try (Connection there = connectInNewZone()) {
      PreparedStatement echo =
          there.prepareStatement(
              "=new(?:i,?:l,?:f,?:n,?:s,?:b,?:d,?:t,?:m,?:x,?:z,string(?7)+\" \"+string(?8)+\" \"+string(?9):shown)");
      Timestamp moment = Timestamp.valueOf("2021-07-04 23:30:15.25");
      echo.setInt(1, -7);
      echo.setLong(2, Long.MAX_VALUE);
      echo.setDouble(3, 0.1);
      echo.setBigDecimal(4, new BigDecimal("12345678901234567890.123"));
      echo.setString(5, "ü'\"\n中😀");
      echo.setBoolean(6, true);
      echo.setDate(7, Date.valueOf("1969-02-28"));
      echo.setTime(8, Time.valueOf("01:02:03"));
      echo.setTimestamp(9, moment);
      echo.setBytes(10, new byte[] {0, -1});
      echo.setNull(11, Types.INTEGER);
      ResultSet row = echo.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1)).isEqualTo(-7);
      assertThat(row.getObject(2)).isEqualTo(Long.MAX_VALUE);
      assertThat(row.getObject(3)).isEqualTo(0.1);
      assertThat(row.getObject(4)).isEqualTo(new BigDecimal("12345678901234567890.123"));
      assertThat(row.getObject(5)).isEqualTo("ü'\"\n中😀");
      assertThat(row.getObject(6)).isEqualTo(true);
      assertThat(row.getObject(7)).isEqualTo(Date.valueOf("1969-02-28"));
      assertThat(row.getObject(8)).isEqualTo(Time.valueOf("01:02:03"));
      assertThat(row.getObject(9)).isEqualTo(moment);
      assertThat(row.getObject(10)).isEqualTo(new byte[] {0, -1});
      assertThat(row.getString("shown")).isEqualTo("1969-02-28 01:02:03 2021-07-04 23:30:15");
      assertThat(row.getObject(11)).isNull();
      assertThat(row.wasNull()).isTrue();
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void aResultWithoutRowsKeepsItsColumns() throws SQLException {
    assertThat(headings("=T(\"emp.csv\").select(id>9).sort(name)"))
        .containsExactly("id INTEGER", "name VARCHAR", "pay DOUBLE", "hired DATE");
    assertThat(headings("=T@c(\"emp.csv\").select(id>9)"))
        .containsExactly("id INTEGER", "name VARCHAR", "pay DOUBLE", "hired DATE");
    assertThat(headings("=to(60000).new(~:n,decimal(~):d,datetime(~):t).select(n<0).sort(d)"))
        .containsExactly("n INTEGER", "d DECIMAL", "t TIMESTAMP");
    assertThat(headings("=connect().cursor(\"select name from emp.csv where id>9\")"))
        .containsExactly("name VARCHAR");
    assertThat(headings("=T@c(\"emp.csv\").select(id>9).new(id,name:who)"))
        .extracting(heading -> heading.split(" ")[0])
        .containsExactly("id", "who");
  }

  @Test
  void aQueryOfNullGivesOneRowOfNull() throws Exception {
    Files.writeString(home.resolve("none.spl"), "return null");
    Files.writeString(home.resolve("effect.spl"), ">x=1");
    assertThat(rows(connection, "=null")).containsExactly("null");
    assertThat(rows(connection.prepareStatement("call none").executeQuery()))
        .containsExactly("null");
    assertThat(statement.execute("call effect")).isFalse();
  }

  @Test
  void givesInfinity() throws SQLException {
    ResultSet row = statement.executeQuery("=new(1.0/0:up,-1.0/0:down)");
    row.next();
    assertThat(List.of(row.getObject(1), row.getObject(2)))
        .containsExactly(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
  }

  @Test
  void streamsACursorAndStopsAtMaxRows() throws SQLException {
    statement.setFetchSize(700);
    ResultSet numbers = statement.executeQuery("=to(40000).cursor().new(~:n)");
    long sum = 0;
    while (numbers.next()) {
      sum += numbers.getInt("N");
    }
    assertThat(sum).isEqualTo(40000L * 40001 / 2);
    statement.setMaxRows(2);
    assertThat(rows(statement.executeQuery("=to(5).cursor()"))).containsExactly("1", "2");
  }

  @Test
  void aFailureInMidStreamIsNotTheEnd() throws SQLException {
    ResultSet numbers = statement.executeQuery("=to(200000).cursor().(if(~<199999,~,[1](~)))");
    assertThatThrownBy(() -> rows(numbers)).hasMessageContaining("out of range");
  }

  @Test
  void aCursorThatChangesTypeLosesNoDigits() throws SQLException {
    ResultSet numbers = statement.executeQuery("=to(200000).cursor().(if(~<199999,~,2.5))");
    assertThatThrownBy(
            () -> {
              while (numbers.next()) {
                numbers.getInt(1);
              }
            })
        .hasMessageContaining("2.5");
  }

  @Test
  void variablesLastAsLongAsTheConnection() throws Exception {
    assertThat(statement.execute(">x=5")).isFalse();
    statement.execute(">cs=T@c(\"emp.csv\")");
    assertThat(rows(connection, "==x+1\n>x=0\n=A1")).containsExactly("6");
    assertThat(rows(connection, "=x")).containsExactly("5");
    assertThat(rows(connection, "=cs.fetch(1).(name)")).containsExactly("Ann");
    assertThat(rows(connection, "=cs.fetch(1).(name)")).containsExactly("Bob");
    try (Connection other = connect()) {
      assertThat(rows(other, "=ifv(x)")).containsExactly("false");
    }
  }

  @Test
  void errorsNameTheirCause() throws SQLException {
    assertThatThrownBy(() -> statement.execute("==1\n=nope(1)"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("cell A2")
        .hasMessageNotContaining("\tat ");
    assertThatThrownBy(() -> statement.execute("what is this")).isInstanceOf(SQLException.class);
    assertThatThrownBy(() -> statement.execute("")).hasMessageContaining("a statement is");
    assertThatThrownBy(() -> statement.execute("call nope")).hasMessageContaining("no script nope");
    PreparedStatement malformed = connection.prepareStatement("?+1");
    malformed.setInt(1, 1);
    assertThatThrownBy(malformed::execute).hasMessageContaining("a statement is");
    PreparedStatement half = connection.prepareStatement("=?+?");
    half.setInt(1, 1);
    assertThatThrownBy(half::executeQuery)
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("bound");
  }

  @Test
  void anEditTakesEffectAtOnce() throws Exception {
    PreparedStatement call = connection.prepareStatement("call add(?,?)");
    call.setInt(1, 6);
    call.setInt(2, 2);
    assertThat(rows(call.executeQuery())).containsExactly("8");
    Files.writeString(home.resolve("add.spl"), "#a=1\n#b=10\nreturn a-b");
    assertThat(rows(call.executeQuery())).containsExactly("4");
  }

  @Test
  void runsBatches() throws SQLException {
    statement.addBatch(">n=0");
    statement.addBatch(">n+=100");
    assertThat(statement.executeBatch()).hasSize(2);
    PreparedStatement add = connection.prepareStatement(">n+=?");
    for (int i = 1; i <= 3; i++) {
      add.setInt(1, i);
      add.addBatch();
    }
    assertThat(add.executeBatch()).hasSize(3);
    assertThat(rows(connection, "=n")).containsExactly("106");
  }

  @Test
  void listsFilesAsTables() throws Exception {
    Files.writeString(home.resolve("sub/none.txt"), "a\tb");
    Files.writeString(home.resolve("broken.xlsx"), "not a workbook");
    Files.writeString(home.resolve("tags.json"), "[{\"tag\":\"x\"}]");
    DatabaseMetaData about = connection.getMetaData();
    assertThat(column(about.getTables(null, null, "%", null), "TABLE_NAME"))
        .containsExactly("broken.xlsx", "emp.csv", "sub/none.txt", "tags.json");
    assertThat(column(about.getTables(null, null, "e_p%", new String[] {"TABLE"}), "TABLE_NAME"))
        .containsExactly("emp.csv");
    assertThat(column(about.getColumns(null, null, "%", "%"), "COLUMN_NAME"))
        .containsExactly("id", "name", "pay", "hired", "a", "b", "tag");
    assertThat(column(about.getColumns(null, null, "emp.csv", "%i%"), "TYPE_NAME"))
        .containsExactly("INTEGER", "DATE");
    assertThat(column(about.getTypeInfo(), "TYPE_NAME")).contains("VARCHAR");
    assertThat(rows(about.getTableTypes())).containsExactly("TABLE");
    assertThat(rows(about.getSchemas())).isEmpty();
    assertThat(rows(about.getPrimaryKeys(null, null, "emp.csv"))).isEmpty();
  }
}
