package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
          1.5::float | 1.5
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
  void showsAnInstantInTheLocalZone() throws SQLException {
    folder.sql("copy (select timestamptz '2024-07-01 12:00:00+00' v) to './v.parquet'");
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Paris"));
    try {
      assertThat(folder.run("=T(\"v.parquet\").v")).isEqualTo("datetime\"2024-07-01 14:00:00\"");
    } finally {
      TimeZone.setDefault(usual);
    }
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
