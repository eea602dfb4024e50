package dev.spar.it.roundtrip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import dev.spar.it.roundtrip.AwkwardTables.Kind;
import dev.spar.it.roundtrip.AwkwardTables.Table;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is written to a workbook or a binary file reads back, in a zone with daylight saving. */
class BinaryRoundTripTest {
  private static final int SEEDS = 6;
  private static final int ROWS = 40;

  @TempDir Path home;

  private Object run(String script, String file, Table table) {
    Spar spar =
        Spar.builder()
            .set("spl.home", home)
            .set("spl.timeZone", AwkwardTables.ZONE.getId())
            .set("spl.batchRows", 7)
            .open();
    return spar.compile(script)
        .call()
        .withInstants()
        .set("f", file)
        .set("rows", table.members())
        .value();
  }

  /** Writes all at once, from a file's own columns, and in two parts. */
  private void assertRoundTrips(String file, String append, Table table, Table expected) {
    // T would trim and type the text cells of a sheet.
    boolean isSheet = append.startsWith("xls");
    String whole = isSheet ? "file(f).xlsimport@t()" : "T(f)";
    String cursor = isSheet ? "file(f).xlsimport@tc()" : "T@c(f)";
    expected.assertReadBack(run(">T(f:rows)\n=" + whole, file, table));
    expected.assertReadBack(run(">T(f:" + cursor + ")\n=" + cursor + ".fetch()", file, table));
    String reversed = "rows.to(14,).new(${rows.fname().rvs().concat@c()})";
    expected.assertReadBack(
        run(">T(f:rows.to(13)),file(f)." + append + "(" + reversed + ")\n=" + whole, file, table));
  }

  @ParameterizedTest
  @CsvSource({"t.parquet,export@a", "t.ctx,open().append"})
  void columnFilesHoldEveryValue(String file, String append) {
    for (int seed = 1; seed <= SEEDS; seed++) {
      Table table =
          new AwkwardTables(seed)
              .where(value -> !(value instanceof List<?> members) || members.isEmpty())
              .table(ROWS);
      assertRoundTrips(file, append, table, table);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.parquet", "t.ctx"})
  void statisticsHideNoValueFromAFilter(String file) {
    for (Kind kind : EnumSet.range(Kind.BOOL, Kind.INSTANT)) {
      Table table = new AwkwardTables(kind.ordinal()).only(kind).table(12);
      String script =
          """
          >T(f:rows.sort(c))
          =0
          for rows.(c)\t=T@c(f).select(c>=A3).skip()-rows.count(c>=A3)
          \t=T@c(f).select(c<=A3).skip()-rows.count(c<=A3)
          \t>A2+=abs(B3)+abs(B4)
          =A2"""
              .replaceAll("\\bc(?!\\()\\b", kind.column());
      assertThat(run(script, file, table)).as("%s", kind).isEqualTo(0L);
    }
  }

  @Test
  void btxHoldsEveryValueDownToTheMillisecond() {
    for (int seed = 1; seed <= SEEDS; seed++) {
      Table table = new AwkwardTables(seed).table(ROWS).map(BinaryRoundTripTest::inMilliseconds);
      assertRoundTrips("t.btx", "export@ab", table, table);
      table.assertReadBack(run(">file(f).export@z(rows;id\\3)\n=T(f)", "t.btx", table));
    }
  }

  private static Object inMilliseconds(Object value) {
    if (value instanceof LocalDateTime time) {
      return time.truncatedTo(ChronoUnit.MILLIS);
    } else if (value instanceof ZonedDateTime instant) {
      return instant.truncatedTo(ChronoUnit.MILLIS);
    }
    return value instanceof LocalTime time ? time.truncatedTo(ChronoUnit.MILLIS) : value;
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.xlsx", "t.xls"})
  void aSheetHoldsEveryScalarAsItIsOrAsItsExactSpelling(String file) {
    for (int seed = 1; seed <= SEEDS; seed++) {
      Table table =
          new AwkwardTables(seed)
              .without(Kind.BLOB, Kind.SEQUENCE, Kind.RECORD)
              .where(BinaryRoundTripTest::isSureInASheet)
              .table(ROWS);
      assertRoundTrips(file, "xlsexport@at", table, table.map(BinaryRoundTripTest::inASheet));
    }
  }

  /**
   * From 2079 on, only some microseconds have a number. A whole float of over 15 digits reads as an
   * integer, which would be written again as text.
   */
  private static boolean isSureInASheet(Object value) {
    if (value instanceof Double real) {
      return !(Math.abs(real) >= 1e15 && Math.abs(real) < 0x1p63);
    }
    return !(value instanceof LocalDateTime || value instanceof ZonedDateTime)
        || LocalDate.from((TemporalAccessor) value).getYear() < 2079
        || value.equals(inMilliseconds(value))
        || LocalDate.from((TemporalAccessor) value).getYear() == 9999;
  }

  private static Object inASheet(Object value) {
    if (value instanceof ZonedDateTime instant) {
      return instant.equals(instant.withEarlierOffsetAtOverlap())
          ? instant.toLocalDateTime()
          : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant).replace('T', ' ');
    } else if (value instanceof LocalDateTime time
        && (time.getYear() < 1900 || time.getYear() == 9999)) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    } else if (value instanceof LocalDate day && day.getYear() < 1900) {
      return day.toString();
    } else if (value instanceof Double real) {
      return Double.isFinite(real) ? real : real.isNaN() ? "+NaN" : real.toString();
    } else if (value instanceof Number number) {
      BigDecimal exact = new BigDecimal(number.toString());
      boolean tooLong =
          exact.stripTrailingZeros().precision() > 15 || exact.precision() - exact.scale() > 15;
      return tooLong ? exact.toPlainString() : value;
    }
    return value;
  }
}
