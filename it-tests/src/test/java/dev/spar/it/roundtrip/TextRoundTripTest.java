package dev.spar.it.roundtrip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.core.tuning.Thresholds;
import dev.spar.it.roundtrip.AwkwardTables.Kind;
import dev.spar.it.roundtrip.AwkwardTables.Table;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables come back equal from delimited text, JSON and XML, or are refused when written. */
class TextRoundTripTest {
  private static final int SEEDS = Integer.getInteger("roundtrip.seeds", 4);
  private static final int ROWS = 40;

  @TempDir Path home;

  private @Nullable Object run(Table table, String... lines) {
    Spar spar = Spar.builder().set("spl.home", home).set("spl.timeZone", AwkwardTables.ZONE).open();
    return spar.compile(String.join("\n", lines))
        .call()
        .withInstants()
        .set("rows", table.members())
        .value();
  }

  /** Delimited text spells an instant as the zone's clocks show it, unless they do so twice. */
  private static Object asDelimited(Object value) {
    return value instanceof ZonedDateTime instant
            && instant.withEarlierOffsetAtOverlap().equals(instant.withLaterOffsetAtOverlap())
        ? instant.toLocalDateTime()
        : value;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ">T(\"t.csv\":rows)\n=T(\"t.csv\")",
        ">T(\"t.csv.gz\":rows.cursor())\n=T@c(\"t.csv.gz\").fetch(100)",
        "=file(\"t.csv\":\"UTF-16\")\n>A1.export@tc(rows)\n=3.conj(A1.import@tc(;~:3))",
        "=rows.export@tc().import@tc()",
        "=file(\"t.txt\")\n>A1.export@tq(rows)\n=A1.import@tq()",
        "=file(\"t.txt\")\n>A1.export@tqo(rows;\"|\")\n=A1.import@tqo(;,\"|\")",
        "=file(\"t.csv\")\n>A1.export@tc(rows.to(9)),A1.export@at(rows.to(10,),${rows.fname().rvs().concat@c()})\n=T(A1)",
        "=file(\"t.csv\")\n>A1.write([rows.fname().concat(\";\"),null]),A1.export@atc(rows)\n=T(A1)"
      })
  void delimitedText(String script) {
    for (int seed = 0; seed < SEEDS; seed++) {
      AwkwardTables tables = new AwkwardTables(seed).without(Kind.BLOB);
      if (script.contains(
          "@tqo")) { // A nested value that holds the separator is quoted, and so is text.
        tables.without(Kind.SEQUENCE, Kind.RECORD);
      }
      Table table = tables.table(ROWS);
      table.map(TextRoundTripTest::asDelimited).assertReadBack(run(table, script));
    }
  }

  @Test
  void csvOfSeveralMorsels() {
    Table few = new AwkwardTables(1).without(Kind.BLOB).table(ROWS);
    int copies = 2 + Thresholds.TEXT_MORSEL_BYTES / 3000;
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Collections.nCopies(copies, few.rows()).forEach(rows::addAll);
    Object read = run(few, ">T(\"t.csv\":%d.conj(rows))".formatted(copies), "=T(\"t.csv\")");
    new Table(few.names(), rows).map(TextRoundTripTest::asDelimited).assertReadBack(read);
  }

  @Test
  void csvWithDeclaredTypes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table =
          new AwkwardTables(seed).without(Kind.BLOB, Kind.SEQUENCE, Kind.RECORD).table(ROWS);
      Object read =
          run(
              table,
              ">T(\"t.csv\":rows)",
              "=file(\"t.csv\").import@tc(id:int,c_bool:bool,c_int:int,c_long:long,c_float:float,"
                  + "c_non_finite:float,c_decimal:decimal,c_wide_decimal:decimal,c_string:string,"
                  + "c_date:date,c_time:time,c_datetime:datetime,c_instant:datetime)");
      table.map(TextRoundTripTest::asDelimited).assertReadBack(read);
    }
  }

  /** In a table of one column, a null is an empty line. */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BLOB")
  void csvOfOneColumnAppendedRowByRow(Kind kind) {
    Table both = new AwkwardTables(kind.ordinal()).only(kind).table(ROWS);
    Table table =
        new Table(List.of("v"), both.rows().stream().map(row -> row.subList(1, 2)).toList());
    Object read = run(table, "for rows\t>file(\"t.csv\").export@atc([A1])", "=T(\"t.csv\")");
    table.map(TextRoundTripTest::asDelimited).assertReadBack(read);
  }

  /** Without quotes, the empty string is spelled as null is. */
  @Test
  void tabsWithoutQuotesKeepOrRefuseEachRow() {
    Table all =
        new AwkwardTables(0).without(Kind.BLOB).where(value -> !value.equals("")).table(3 * ROWS);
    int refused = 0;
    for (List<@Nullable Object> row : all.rows()) {
      Table table = new Table(all.names(), List.of(row));
      SparException refusal =
          catchThrowableOfType(SparException.class, () -> run(table, ">T(\"t.tsv\":rows)"));
      if (refusal == null) {
        table.map(TextRoundTripTest::asDelimited).assertReadBack(run(table, "=T(\"t.tsv\")"));
      } else {
        assertThat(refusal).hasMessageContaining("@q");
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 2 * ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ">T(\"t.json\":rows)\n=T(\"t.json\")",
        ">T(\"t.jsonl\":rows.cursor())\n=T(\"t.jsonl\")",
        "=file(\"t.json.gz\")\n>T(A1:[]),A1.export@a(rows.to(9)),A1.export@a(rows.to(10,))\n=T(A1)",
        "=file(\"t.jsonl\")\n>A1.export(rows.to(9)),A1.export@a(rows.to(10,))\n=T(A1)",
        "=json(json(rows))"
      })
  void json(String script) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = new AwkwardTables(seed).table(ROWS);
      List<List<@Nullable Object>> read = new ArrayList<>();
      for (Object row : (List<?>) run(table, script)) {
        read.add(
            table.names().stream()
                .map(name -> fromJson(name, ((Map<?, ?>) row).get(name)))
                .toList());
      }
      table.assertReadBack(read);
    }
  }

  /** JSON has only strings for these types, so Java's own parsers read them. */
  private static @Nullable Object fromJson(String column, @Nullable Object value) {
    if (!(value instanceof String text)) {
      return value;
    }
    return switch (column) {
      case "c_non_finite" -> Double.valueOf(text);
      case "c_date" -> LocalDate.parse(text);
      case "c_time" -> LocalTime.parse(text);
      case "c_datetime" -> LocalDateTime.parse(text.replace(' ', 'T'));
      case "c_instant" -> OffsetDateTime.parse(text);
      case "c_blob" -> Base64.getDecoder().decode(text);
      default -> text;
    };
  }

  @Test
  void xml() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = new AwkwardTables(seed).without(Kind.BLOB).table(ROWS);
      table.assertReadBack(run(table, "=xml(xml(rows),\"xml/row\")"));
    }
  }
}
