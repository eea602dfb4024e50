package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.it.roundtrip.AwkwardTables;
import dev.spar.it.roundtrip.AwkwardTables.Kind;
import dev.spar.it.roundtrip.AwkwardTables.Table;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What is read from a database and written back stays as it was, in a zone with daylight saving.
 */
class DatabaseRoundTripTest {
  private static final TimeZone MACHINE_ZONE = TimeZone.getDefault();
  private static final String CHANGE_ONE_FIELD =
      "=db.update(db.query(\"select * from t\").run(v=v+1),t)";

  /** Each line is a type and some literals of it. A star marks one that is also tried as a key. */
  private static final String IN_POSTGRES =
      """
      *timestamp | '2024-01-01 10:00:00.123456' | '2024-03-31 02:30' | '1582-10-10' | '0044-03-15 BC'
      *timestamptz | '2024-10-27 00:30Z' | '2024-10-27 01:30Z' | '1800-01-01 00:00:00.000001Z'
      *timetz | '10:00:00.123456+05:30' | '24:00-08'
      *time | '23:59:59.999999' | '24:00' | '00:00'
      *date | '1582-10-10' | '0001-01-01 BC' | '12345-01-01'
      *interval | '1 year -2 days 00:00:00.000001' | '30:00'
      *uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
      *jsonb | '{"a": [1.10, "it''s"]}' | 'null' | '"x"'
      json | '{ "a":1,  "a":2 }'
      xml | '<a b="1">x</a>'
      *mood | 'sad' | 'it''s ok'
      *money | 1234.56 | -0.01 | '-92233720368547758.08'
      *real | 0.1 | 16777216 | 3.4028235e38 | 1e-45 | 7.038531e-26 | 'NaN' | '-Infinity'
      float8 | 0.1 | '-0' | 5e-324 | 'NaN' | 'Infinity'
      numeric | 1.10 | 1e40 | 0.000000000000000000000000000001 | 'NaN' | 'Infinity'
      *bit(1) | '1' | '0'
      *bit(3) | '101'
      varbit | '1' | '0' | ''
      *char(3) | 'a'
      *inet | '10.0.0.1/8' | '::1'
      *int4range | '[1,5)' | 'empty'
      tstzrange | '[2024-10-27 01:30Z,)'
      point | '(0.1,2)'
      tsvector | 'a:1 b:2'
      pair | '(1,"a,b")'
      *bytea | '\\x00ff' | ''
      *oid | 4294967295
      *int[] | '{1,NULL}' | '{}' | '{{1,2},{3,4}}'
      text[] | '{"a,b","\\"","\\\\","NULL",NULL,"", " x"}'
      time[] | '{10:00:00.123456,24:00}'
      timestamp[] | '{"2024-03-31 02:30:00.000001",1500-02-28,"0001-01-01 BC"}'
      timestamptz[] | '{"2024-10-27 01:30Z","1800-01-01 00:00Z"}'
      date[] | '{1582-10-10,0001-01-01,"0044-03-15 BC",12345-01-01}'
      mood[] | '{sad}'
      uuid[] | '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}'
      jsonb[] | array['{"a":1}'::jsonb]
      bytea[] | array['\\x00ff'::bytea]
      numeric[] | '{1.10,NaN}'
      real[] | '{0.1}'
      money[] | '{1234.56}'
      bool[] | '{t,f,NULL}'
      ~int[] | '[0:1]={7,8}'
      """;

  /** A tilde marks a type that holds more than SPL's value, so that a copy need not be the same. */
  private static final String IN_MARIADB =
      """
      *datetime(6) | '2024-01-01 10:00:00.123456' | '2024-03-31 02:30:00' | '1582-10-10' | '0001-01-01'
      datetime | '0000-00-00 00:00:00' | '2024-00-00 10:00:00'
      *date | '1582-10-10' | '0000-00-00'
      *time(6) | '30:00:00' | '-00:30:00.5' | '-838:59:59' | '23:59:59.999999' | '24:00:00'
      ~timestamp(6) null | '2024-10-27 00:30:00' | '2024-10-27 01:30:00.000001' | '0000-00-00'
      ~*timestamp(6) | '2024-10-27 01:30:00' | '2024-01-01 10:00:00.123456'
      timestamp null on update current_timestamp | '2024-01-01 10:00:00'
      *year | 2024 | 1901 | 0
      *tinyint(1) | 5 | 0 | 1 | -1
      tinyint(1) unsigned | 200 | 1
      bit(1) | 1 | 0
      bit(12) | 2049
      *bigint unsigned | 18446744073709551615 | 1
      int unsigned | 4294967295
      ~*float | 0.1 | 1.2345678 | 16777215
      double | 0.1 | 1.7976931348623157e308 | 5e-324
      *decimal(65,30) | 1.1 | -0.000000000000000000000000000001
      *enum('a','it''s') | 'it''s'
      set('a','b') | 'a,b' | ''
      json | '{ "a": "\\\\n" }'
      *uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
      inet6 | '::1'
      *varbinary(9) | x'00ff275c' | ''
      text | 'a\\\\b''😀' | ''
      point | point(1,2)
      """;

  private static final String IN_H2 =
      """
      *timestamp | '2024-01-01 10:00:00.123456' | '2024-03-31 02:30:00' | '1582-10-10'
      ~*timestamp(9) | '2024-01-01 10:00:00.123456789'
      ~*timestamp(9) with time zone | '2024-10-27 01:30:00.123456789Z' | '2024-01-01 10:00:00-08'
      ~*time(9) | '23:59:59.999999999'
      *time(6) with time zone | '10:00:00.123456+05:30'
      *interval day to second | interval '-1 06:00:00.5' day to second
      *uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
      json | json '{"a":[1,"x"]}' | json '"x"'
      *enum('a','b') | 'b'
      *real | 0.1 | 16777216 | 'NaN'
      float(10) | 0.1
      decfloat | 1.1 | 1e100 | 'Infinity'
      *char(3) | 'a'
      clob | 'text'
      blob | x'00ff'
      geometry | 'SRID=4326;POINT Z (1 2 3)'
      java_object | x'aced000574000161'
      int array | array[1,null] | array[]
      int array array | array[array[1],array[2,3]]
      timestamp array | array[timestamp '2024-03-31 02:30:00.000001',timestamp '1500-02-28 00:00:00']
      time(6) array | array[time '10:00:00.123456']
      json array | array[json '{"a":1}']
      ~row(a int,b varchar) | row(1,'x')
      """;

  private static final String IN_SQLITE =
      """
      ~*timestamp | '2024-01-01T10:00:00' | '2024-01-01 10:01' | '2024-01-01 10:02:00.500000' | '2024-01-01T10:03:00.123456789' | '2024-03-31 02:30:00' | '2024-01-02'
      ~*datetime | '2024-10-27T01:30:00Z' | '2024-10-27 02:30:00+02:00' | '2024-01-01 23:00:00-11:00'
      ~*time | '10:00' | '10:00:01.50' | '30:00:00'
      *date | '2024-02-29' | '2024-02-30' | 2460000.5 | 1700000000
      *boolean | 0 | 1 | 5 | 'true'
      *decimal(9,2) | 1.10 | 100 | 'n/a'
      *real | 0.1 | 9e999
      *text | '007' | '1.10' | ''
      *blob | x'00ff' | x'' | '1' | 1 | 1.5 | 9223372036854775807
      """;

  @TempDir Path home;

  @BeforeAll
  static void moveTheMachine() {
    TimeZone.setDefault(TimeZone.getTimeZone(AwkwardTables.ZONE));
  }

  @AfterAll
  static void moveItBack() {
    TimeZone.setDefault(MACHINE_ZONE);
  }

  private DataFolder folderOn(Map<String, String> source) {
    return Backend.folder(home, source).with("spl.timeZone", AwkwardTables.ZONE.getId());
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void everyTypeOfTheDatabaseComesBackAsItWas(Backend backend) throws SQLException {
    checkTypes(backend, backend.newDatabase(home, "types"));
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB,useServerPrepStmts,true",
    "MYSQL,useServerPrepStmts,true",
    "POSTGRESQL,prepareThreshold,-1"
  })
  void soItDoesInTheBinaryProtocols(Backend backend, String property, String value)
      throws SQLException {
    Map<String, String> source = new HashMap<>(backend.newDatabase(home, "types"));
    source.put("property." + property, value);
    checkTypes(backend, source);
  }

  private void checkTypes(Backend backend, Map<String, String> source) throws SQLException {
    String types =
        switch (backend) {
          case POSTGRESQL -> IN_POSTGRES;
          case MARIADB, MYSQL -> IN_MARIADB;
          case H2 -> IN_H2;
          case SQLITE -> IN_SQLITE;
        };
    SoftAssertions all = new SoftAssertions();
    try (Connection outside = Backend.connect(source);
        Statement sql = outside.createStatement()) {
      if (backend == Backend.POSTGRESQL) {
        sql.execute(
            "create type mood as enum('sad','it''s ok'); create type pair as (a int, b text)");
      } else if (backend.isMariadb()) {
        sql.execute("set time_zone='+00:00'");
      }
      for (String line : types.lines().toList()) {
        for (String key : line.matches("~?\\*.*") ? List.of("id", "c") : List.of("id")) {
          all.assertThatCode(() -> checkType(backend, folderOn(source), sql, line, key))
              .as("%s, keyed by %s", line, key)
              .doesNotThrowAnyException();
        }
      }
    }
    all.assertAll();
  }

  private static void checkType(
      Backend backend, DataFolder folder, Statement sql, String line, String key)
      throws SQLException {
    List<String> parts =
        new ArrayList<>(List.of(line.replaceFirst("^~?\\*?", "").split(" \\| ", -1)));
    String type = parts.remove(0);
    if (key.equals("id")) {
      parts.add("null");
    }
    sql.execute("drop table if exists t");
    sql.execute("create table t(id int, v int, c %s, primary key(%s))".formatted(type, key));
    for (int i = 0; i < parts.size(); i++) {
      sql.execute("insert into t values(%d, 0, %s)".formatted(i, parts.get(i)));
    }
    List<String> before = spellings(backend, sql, 0);
    assertThat(before).hasSameSizeAs(parts);

    assertThat(folder.run(CHANGE_ONE_FIELD)).isEqualTo(String.valueOf(parts.size()));
    assertThat(spellings(backend, sql, 1)).isEqualTo(before);
    if (!line.startsWith("~")) {
      folder.run("=db.update@a(db.query(\"select * from t\").run(v=2),t)");
      assertThat(spellings(backend, sql, 2)).as("inserted anew").isEqualTo(before);
    }
    assertThat(folder.run("=db.query(\"select * from t\")", "=db.update(A1.select(false):A1,t)"))
        .as("rows deleted")
        .isEqualTo(String.valueOf(parts.size()));
  }

  /** The database's own text for each value, in the rows that have this version. */
  private static List<String> spellings(Backend backend, Statement sql, int version)
      throws SQLException {
    String text =
        switch (backend) {
          case POSTGRESQL -> "c::text";
          case MARIADB, MYSQL -> "concat(hex(c), ' ', hex(concat(c)))";
          case H2 -> "c";
          case SQLITE -> "quote(c)";
        };
    List<String> texts = new ArrayList<>();
    try (ResultSet rows = sql.executeQuery("select v, " + text + " from t order by id")) {
      while (rows.next()) {
        boolean isBinary = rows.getMetaData().getColumnTypeName(2).matches("JAVA_OBJECT|BINARY.*");
        texts.add(
            rows.getInt(1) != version
                ? "not changed"
                : isBinary ? Arrays.toString(rows.getBytes(2)) : rows.getString(2));
      }
    }
    return texts;
  }

  @ParameterizedTest
  @EnumSource(Backend.class)
  void awkwardTablesAreReadBackAndSurviveAnUpdate(Backend backend) throws SQLException {
    DataFolder folder = folderOn(backend.newDatabase(home, "awkward"));
    for (long seed = 1; seed <= 3; seed++) {
      List<Kind> kinds =
          List.of(Kind.values()).stream()
              .filter(kind -> !typeFor(kind, backend).isEmpty())
              .toList();
      Table table = new AwkwardTables(seed).only(kinds.toArray(new Kind[0])).table(120);
      String columns =
          kinds.stream()
              .map(kind -> kind.column() + " " + typeFor(kind, backend))
              .collect(Collectors.joining(","));
      folder.run(
          ">db.execute(\"drop table if exists t\")",
          ">db.execute(\"create table t(id int primary key,%s,v int default 0)\")"
              .formatted(columns));
      folder.spar().compile(">db.update(rows,t)").call().set("rows", table.members()).value();

      Table expected = table.map(value -> held(value, backend));
      String read =
          "=db.query(\"select %s from t where v=%%d order by id\")"
              .formatted(String.join(",", table.names()));
      expected.assertReadBack(
          folder.spar().compile(read.formatted(0)).call().withInstants().value());
      assertThat(folder.run(CHANGE_ONE_FIELD)).isEqualTo("120");
      expected.assertReadBack(
          folder.spar().compile(read.formatted(1)).call().withInstants().value());
    }
  }

  /** Empty if the database has none. */
  private static String typeFor(Kind kind, Backend backend) {
    boolean isFull = backend == Backend.POSTGRESQL || backend == Backend.H2;
    return switch (kind) {
      case BOOL -> "boolean";
      case INT -> "int";
      case LONG -> "bigint";
      case FLOAT -> "double precision";
      case NON_FINITE -> isFull ? "double precision" : "";
      case DECIMAL -> backend == Backend.SQLITE ? "text" : "decimal(18,4)";
      case WIDE_DECIMAL -> backend == Backend.SQLITE ? "text" : "decimal(38,10)";
      case STRING -> "varchar(200)";
      case DATE -> "date";
      case TIME -> backend == Backend.SQLITE ? "time" : "time(6)";
      case DATETIME -> backend.isMariadb() ? "datetime(6)" : "timestamp";
      case INSTANT ->
          isFull ? "timestamp with time zone" : backend.isMariadb() ? "datetime(6)" : "timestamp";
      case BLOB -> backend == Backend.POSTGRESQL ? "bytea" : "blob";
      case SEQUENCE, RECORD -> "";
    };
  }

  /** MariaDB keeps no offset, and SQLite keeps all the digits of a decimal only as text. */
  private static Object held(Object value, Backend backend) {
    if (backend.isMariadb() && value instanceof ZonedDateTime instant) {
      return instant.toLocalDateTime();
    }
    return backend == Backend.SQLITE && value instanceof BigDecimal decimal
        ? decimal.toPlainString()
        : value;
  }

  @Test
  void keysThatReadAlikeAreAnError() throws SQLException {
    DataFolder folder = folderOn(Backend.SQLITE.newDatabase(home, "twins"));
    folder.run(
        ">db.execute(\"create table t(c timestamp primary key, v int)\")",
        ">db.execute(\"insert into t values('2024-01-01T10:00',1),('2024-01-01 10:00:00',5)\")");
    assertThatThrownBy(() -> folder.run(CHANGE_ONE_FIELD)).hasMessageContaining("several rows");
    assertThat(folder.run("=db.query@i(\"select v from t order by v\")")).isEqualTo("[1, 5]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "H2"})
  void theJobsZoneIsTheSessions(Backend backend) throws SQLException {
    DataFolder folder = backend.open(home, "zones");
    for (Map.Entry<String, String> zone :
        Map.of("Asia/Tokyo", "21", "+02:00", "14", "UTC", "12").entrySet()) {
      assertThat(
              folder
                  .with("spl.timeZone", zone.getKey())
                  .run(
                      "=db.query@1(\"select timestamp with time zone '2024-01-01 12:00:00Z'\")",
                      "=[hour(A1),hour(db.query@1(\"select cast(? as timestamp)\",A1))].id()"))
          .isEqualTo("[" + zone.getValue() + "]");
    }
  }
}
