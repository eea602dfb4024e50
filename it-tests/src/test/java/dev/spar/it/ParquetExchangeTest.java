package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files go both ways between Spar and DuckDB. */
class ParquetExchangeTest {
  /** Every kind of column, with nulls, over several row groups. */
  private static final String ROWS =
      """
      select i::int id, if(i%7=0, null, i%3=0) flag, (i%100-50)::tinyint tiny,
        if(i%5=0, null, i*7919%100003)::int n, i*1000000007 big, if(i%11=0, null, i/8) "real",
        (i%9/4)::float single, (i%50000/100)::decimal(9,2) cents, (i/3)::decimal(18,4) money,
        if(i%3=0, null, ((i-500)::hugeint*1000000000000000000)::decimal(38,2)) huge,
        date '1969-12-01'+(i%900)::int "day", time '00:00:00'+to_milliseconds(i*997) clock,
        timestamp '1969-12-31'+to_milliseconds(i*99991) moment,
        if(i%13=0, null, ['a','Zoë','窖😀',''][1+i%4]) word, 'line '||i||repeat('x',i%40) line,
        encode('b'||i%300) raw, if(i%6=0, null, range(i%4)) numbers,
        if(i%8=0, null, {a:i%5, b:if(i%3=0, null, 's'||i), c:[[i],[],null,[null,1]]}) nested,
        list_transform(range(i%3), lambda k: {k:k, v:'v'||k}) items
      from range(%d) t(i)"""
          .replace("%d", "40000");

  @TempDir Path home;
  private DataFolder folder;

  @BeforeEach
  void open() {
    folder = new DataFolder(home);
  }

  @ParameterizedTest
  @CsvSource({"uncompressed,v1", "snappy,v2", "gzip,v1", "zstd,v2", "lz4_raw,v1"})
  void everyTypeSurvivesBothWays(String codec, String version) throws SQLException {
    folder.sql(
        "copy (%s) to './in.parquet' (compression %s, parquet_version %s, row_group_size 16000)"
            .formatted(ROWS, codec, version));
    folder.with("spl.parquetCodec", codec).run(">T(\"out.parquet\":T@c(\"in.parquet\"))");

    assertSameRows("out.parquet");
    assertThat(folder.sql("select distinct compression from parquet_metadata('./out.parquet')"))
        .isEqualToIgnoringCase(codec);
  }

  @Test
  void aCompositeTableIsAParquetFileAfterEveryChange() throws SQLException {
    folder.sql("copy (" + ROWS + ") to './in.parquet'");
    folder.run(
        "=T(\"in.parquet\")",
        "=file(\"t.ctx\").create(#${A1.fname().concat@c()})",
        ">A2.append(A1.select(id%2==0)),A2.index(byN;n),A2.attach(parts,#k)",
        ">A2.append@m(A1.select(id%2==1)),A2.delete(A1.to(5,9)),A2.update(A1.to(20))");
    assertSameRows("t.ctx");

    folder.run(">file(\"t.ctx\").reset(),T(\"again.parquet\":T@c(\"t.ctx\"))");
    assertSameRows("t.ctx");
    assertSameRows("again.parquet");
  }

  @ParameterizedTest
  @CsvSource({"in.parquet,v1", "in.parquet,v2", "own.parquet,v1", "own.ctx,v1"})
  void aFilteredScanGivesEveryTypeOfTheRowsThatPass(String name, String version)
      throws SQLException {
    folder.sql(
        "copy (%s) to './in.parquet' (parquet_version %s, row_group_size 16000)"
            .formatted(ROWS, version));
    folder.run(
        "=T(\"in.parquet\")",
        ">T(\"own.parquet\":A1),file(\"own.ctx\").create(#${A1.fname().concat@c()}).append(A1)");

    // Each condition is both SPL and SQL.
    for (String condition : List.of("id%1000==999", "tiny>-40", "n>50000", "id*2==8", "id>=0")) {
      folder
          .with("spl.planner", "always")
          .run(">T(\"out.parquet\":T@c(\"%s\").select(%s))".formatted(name, condition));
      String passing = "from './in.parquet' where " + condition;
      assertThat(folder.sql("select count(*) from './out.parquet'"))
          .isEqualTo(folder.sql("select count(*) " + passing));
      assertThat(folder.sql("(" + passing + ") except all from './out.parquet'")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 2500})
  void theFirstRowsOfASortAreThoseOfDuckDb(int count) throws SQLException {
    folder.sql("copy (%s) to './in.parquet' (row_group_size 2048)".formatted(ROWS));
    DataFolder planned = folder.with("spl.planner", "always");
    for (String field : List.of("id", "n", "tiny", "cents", "huge", "moment", "single", "word")) {
      for (String order :
          List.of("asc nulls first", "asc nulls last", "desc nulls first", "desc nulls last")) {
        String first =
            "select sum(id) from (select id, %1$s v from '%%sin.parquet' order by v %2$s, id limit %3$d)"
                .formatted(field, order, count);
        assertThat(planned.run("$" + first.formatted(""), "=A1.#1"))
            .as(first)
            .isEqualTo(folder.sql(first.formatted("./")));
      }
    }
    assertThat(
            planned
                .spar()
                .compile("=T(\"in.parquet\").sort(id).to(" + count + ")")
                .call()
                .explain(true))
        .containsPattern("skipping by id.* " + (count > 2048 ? "4,096" : "2,048") + " rows");
  }

  private void assertSameRows(String name) throws SQLException {
    String written = "from read_parquet('./" + name + "')";
    assertThat(folder.sql("select count(*) " + written)).isEqualTo("40000");
    assertThat(folder.sql("select count(*) from (from './in.parquet' except all " + written + ")"))
        .isEqualTo("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true | true
          -5::tinyint | -5
          255::utinyint | 255
          65535::usmallint | 65535
          4294967295::uinteger | 4294967295
          7::ubigint | 7
          18446744073709551615::ubigint | 18446744073709551615m
          -9223372036854775807 | -9223372036854775807
          19.99::float | 19.99
          interval '1 month 2 days 3.5 seconds' | "P1M2DT3.5S"
          -1.25::decimal(38,2) | -1.25m
          {b:'x',a:[1,null]}::variant | {a:[1, null], b:"x"}
          -1.25::decimal(4,2) | -1.25m
          -123456789012345678901234567890.5::decimal(38,1) | -123456789012345678901234567890.5m
          date '1582-10-04' | date"1582-10-04"
          time '23:59:59.9999' | time"23:59:59.9999"
          timestamp '1969-12-31 23:59:59.9995' | datetime"1969-12-31 23:59:59.9995"
          '2024-02-29 01:02:03.456'::timestamp_ms | datetime"2024-02-29 01:02:03.456"
          '2024-02-29 01:02:03.456789123'::timestamp_ns | datetime"2024-02-29 01:02:03.456789"
          '00112233-4455-6677-8899-aabbccddeeff'::uuid | "00112233-4455-6677-8899-aabbccddeeff"
          'b'::enum('a','b') | "b"
          unhex('00ff') | blob"00ff"
          null | null
          [[1,null],[],null] | [[1, null], [], null]
          [{a:1},null] | [{a:1}, null]
          map {'x':[1],'y':null} | [{key:"x", value:[1]}, {key:"y", value:null}]
          """)
  void readsAValue(String sql, String expected) throws SQLException {
    folder.sql("copy (select " + sql + " as v) to './v.parquet'");
    assertThat(folder.run("=T(\"v.parquet\").v")).isEqualTo(expected);
  }

  @Test
  void instantsStayInstants() throws SQLException {
    folder.sql(
        "copy (select timestamptz '2024-10-27 00:30:00.000001+00'+to_hours(i) v from range(2) t(i))"
            + " to './v.parquet'");
    DataFolder paris = folder.with("spl.timeZone", "Europe/Paris");
    assertThat(paris.run(">T(\"w.parquet\":T(\"v.parquet\"))", "=T(\"v.parquet\").(hour(v))"))
        .isEqualTo("[2, 2]");
    assertThat(folder.sql("select any_value(typeof(v))||' '||max(epoch_us(v)) from './w.parquet'"))
        .isEqualTo("TIMESTAMP WITH TIME ZONE 1729992600000001");
    assertThat(
            paris
                .with("spl.planner", "always")
                .run("=T@c(\"v.parquet\").select(v>datetime(2024,10,27,2,0,0)).skip()"))
        .isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date 'infinity'",
        "date '-infinity'",
        "date '5000000-01-01'",
        "timestamp 'infinity'",
        "timestamptz '-infinity'",
        "'infinity'::timestamp_ns",
        "time '24:00:00'"
      })
  void aValueThatNoTypeHoldsIsAnError(String value) throws SQLException {
    folder.sql("copy (select 1 n, " + value + " v) to './v.parquet'");
    assertThatThrownBy(() -> folder.run("=T(\"v.parquet\")"))
        .hasMessageContainingAll("column v holds", "OUT_OF_RANGE");
    assertThat(folder.run("=T(\"v.parquet\",n)")).isEqualTo("[{n:1}]");
  }

  @Test
  void variantsOfEveryTypeAreReadWhetherShreddedOrNot() throws SQLException {
    String values =
        "[true::variant,(-5)::tinyint,300::smallint,70000,5000000000,1.5::double,0.1::float,1.25,"
            + "-1.5::decimal(18,1),-1.5::decimal(38,1),date '2024-01-02',time '01:02:03.000004',"
            + "timestamp '2024-01-02 03:04:05',repeat('é',40),unhex('ff'),null,[1,2],{k:{j:'v'}}]";
    folder.sql(
        "copy (select unnest(%s) v union all select {k:1,z:2}::variant) to './v.parquet'"
            .formatted(values));
    assertThat(folder.run("=T(\"v.parquet\").(v)"))
        .isEqualTo(
            "[true, -5, 300, 70000, 5000000000, 1.5, 0.1, 1.25m, -1.5m, -1.5m, date\"2024-01-02\","
                + " time\"01:02:03.000004\", datetime\"2024-01-02 03:04:05\", \"%s\", blob\"ff\","
                    .formatted("é".repeat(40))
                + " null, [1, 2], {k:{j:\"v\"}}, {k:1, z:2}]");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void columnsOfNullsKeepTheirTypes(int rows) throws SQLException {
    List<String> types =
        List.of(
            "BOOLEAN",
            "INTEGER",
            "BIGINT",
            "DOUBLE",
            "DECIMAL(18,2)",
            "VARCHAR",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMP WITH TIME ZONE");
    String nulls = types.stream().map(type -> "null::" + type).collect(Collectors.joining(","));
    folder.sql("copy (select %s from range(%d)) to './in.parquet'".formatted(nulls, rows));
    folder.run(
        ">T(\"a.parquet\":T(\"in.parquet\")),T(\"b.parquet\":T@c(\"in.parquet\"))",
        ">file(\"b.parquet\").export@a(T(\"in.parquet\"))");
    for (String name : rows == 0 ? List.of("b") : List.of("a", "b")) {
      assertThat(typesOf(name + ".parquet")).isEqualTo(String.join(" ", types));
    }
  }

  @Test
  void aColumnThatTextDeclaresKeepsItsTypeWhileEmpty() throws IOException, SQLException {
    Files.writeString(home.resolve("t.csv"), "n,d,s,x\n1,,,\n2,,,\n");
    folder.run(">T(\"t.parquet\":file(\"t.csv\").cursor@tc(n:int,d:date,s:string,x:float))");
    assertThat(typesOf("t.parquet")).isEqualTo("INTEGER DATE VARCHAR DOUBLE");
  }

  private String typesOf(String name) throws SQLException {
    return folder.sql("select string_agg(column_type,' ') from (describe './" + name + "')");
  }

  @Test
  void aFileInMillisecondsTakesMicrosecondsAndKeepsItsWallClocks() throws Exception {
    Files.copy(
        Path.of("src/test/resources/storage/milliseconds.parquet"), home.resolve("t.parquet"));
    DataFolder zoned = folder.with("spl.timeZone", "America/New_York");
    String append = ">file(\"t.parquet\").export@a([{at:datetime(\"%s\")}])";
    zoned.run(append.formatted("2024-07-01T16:00:00.000001Z"));
    assertThat(folder.sql("select min(\"at\")||' '||max(\"at\") from './t.parquet'"))
        .isEqualTo("2024-03-10 02:00:00.25 2024-07-01 12:00:00.000001");
    assertThatThrownBy(() -> zoned.run(append.formatted("2024-11-03T06:30:00Z")))
        .hasMessageContaining("the clocks repeat");
  }

  @Test
  void lateValuesWidenEarlierRowGroups() throws SQLException {
    folder.run(
        "=140000.new(if(~<140000,~,5000000000):n,if(~==140000,\"x\"):s,"
            + "if(~==140000,[{a:1}]):list,decimal(if(~<140000,\"1.5\",\"0.125\")):d)",
        ">file(\"w.parquet\").export(A1)");
    assertThat(
            folder.sql(
                "select concat_ws(' ',sum(n),count(s),max(list[1].a),sum(d)) from './w.parquet'"))
        .isEqualTo("14799930000 1 1 209998.625");
  }

  @Test
  void duckDbMayTrustTheStatistics() throws SQLException {
    folder.run(
        ">T(\"s.parquet\":300000.new(~-9:n,~/4:x,\"k\"/~:s,decimal(~-9)*decimal(\"1E20\"):d))");
    assertThat(
            folder.sql("select count(*) from './s.parquet' where n<0 and x<=2 and s<'k9' and d<0"))
        .isEqualTo("8");
  }

  @Test
  void namesWhatItCannotRead() throws SQLException {
    folder.sql("copy (select 1 v) to './b.parquet' (compression brotli)");
    assertThatThrownBy(() -> folder.run("=T(\"b.parquet\")")).hasMessageContaining("BROTLI");
    assertThatThrownBy(() -> folder.run(">file(\"b.parquet\").export@a([{v:2}])"))
        .hasMessageContaining("another program wrote");
  }
}
