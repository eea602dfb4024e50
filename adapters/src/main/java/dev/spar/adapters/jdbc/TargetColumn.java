package dev.spar.adapters.jdbc;

import dev.spar.adapters.jdbc.Parameters.Verbatim;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column that {@code db.update} writes, and how SQL must spell a value for it. */
final class TargetColumn {
  private static final int MICROSECOND_DIGITS = 6;

  private final String name;
  private final String sql;
  private final SqlType type;
  private final boolean hasNanoseconds;
  private final boolean hidesDetail;
  private final boolean storesText;
  private final Product product;
  private final ZoneId zone;

  TargetColumn(ResultSetMetaData about, int column, String sql, Database database)
      throws SQLException {
    name = about.getColumnLabel(column);
    this.sql = sql;
    type = SqlType.of(about, column);
    product = database.product();
    zone = database.job().zone();
    hasNanoseconds =
        product != Product.SQLITE
            && List.of(Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE)
                .contains(type.code())
            && about.getScale(column) > MICROSECOND_DIGITS;
    hidesDetail = findHiddenDetail();
    storesText = product == Product.SQLITE && type.name().matches(".*(char|clob|text).*");
  }

  String name() {
    return name;
  }

  /** Its quoted name. */
  String sql() {
    return sql;
  }

  /**
   * Whether it may hold more than reading it shows: an offset, nanoseconds, a spelling, the bounds
   * of an array, which of two repeated hours, or the last digits of a float.
   */
  boolean hidesDetail() {
    return hidesDetail;
  }

  private boolean findHiddenDetail() {
    return switch (product) {
      case SQLITE -> SqliteValues.declared(type.name()).isTemporal();
      case POSTGRESQL -> type.code() == Types.ARRAY;
      case MYSQL -> isMysqlTimestamp() || type.code() == Types.REAL;
      case H2, OTHER ->
          hasNanoseconds
              || List.of(Types.TIMESTAMP_WITH_TIMEZONE, Types.ARRAY, Types.STRUCT)
                  .contains(type.code())
              || type.name().startsWith("row");
    };
  }

  private boolean isMysqlTimestamp() {
    return product == Product.MYSQL && type.name().equals("timestamp");
  }

  /** What stands for a value in SQL. PostgreSQL would read money by the server's locale. */
  String marker() {
    return switch (product == Product.POSTGRESQL ? type.name() : "") {
      case "money" -> "?::numeric::money";
      case "_money" -> "?::numeric[]::money[]";
      default -> "?";
    };
  }

  /** What to bind for a value. */
  @Nullable Object bindable(@Nullable Object value) {
    if (value instanceof Seq members) {
      if (type.code() != Types.ARRAY) {
        throw SplException.typeMismatch(
            "the column " + name + " cannot take " + Values.describe(value));
      }
      ColumnBuilder converted = new ColumnBuilder(members.size());
      members.forEach(member -> converted.add(bindable(member)));
      return new Seq(converted.build());
    } else if (value instanceof Double real && type.code() == Types.REAL && product.hasArrays()) {
      // As a double, 0.1 would not equal what the column holds.
      float single = Float.parseFloat(real.toString());
      return single == 0 || Float.isInfinite(single) ? value : new Verbatim(single);
    } else if (value instanceof Boolean bit
        && product == Product.POSTGRESQL
        && type.name().endsWith("bit")) {
      return bit ? "1" : "0";
    } else if (value instanceof String text
        && product == Product.H2
        && type.name().startsWith("json")) {
      return text.getBytes(StandardCharsets.UTF_8); // H2 would take text for a JSON string.
    } else if (value instanceof BigDecimal decimal && storesText) {
      return decimal.toPlainString();
    }
    return value;
  }

  /** The condition that it holds a value. Adds what to bind for it. */
  String holds(@Nullable Object value, List<@Nullable Object> bound) {
    if (value == null) {
      return sql + " IS NULL";
    }
    if (isMysqlTimestamp()
        && value instanceof LocalDateTime moment
        && zone.getRules().getTransition(moment) != null) {
      // An index would find only the first of two repeated hours.
      bound.addAll(List.of(moment.minusDays(1), moment.plusDays(1), moment));
      return "%s BETWEEN ? AND ? AND CAST(%1$s AS DATETIME(6)) = ?".formatted(sql);
    }
    if (product == Product.MYSQL && type.code() == Types.REAL && value instanceof Double real) {
      // The server compares a float as a double, and sends only six of its digits.
      double margin = Math.abs(real) / 1e4;
      bound.addAll(List.of(real - margin, real + margin, real, real));
      return "%s BETWEEN ? AND ? AND (%1$s = CAST(? AS FLOAT) OR CAST(%1$s AS CHAR) = ?)"
          .formatted(sql);
    }
    bound.add(bindable(value));
    return sql + " = " + marker();
  }

  /** Like {@link #holds}, but it is also true of all that would be read as the value. */
  String mayReadAs(@Nullable Object value, List<@Nullable Object> bound) {
    if (hasNanoseconds && value instanceof Temporal temporal && !(value instanceof LocalDate)) {
      bound.addAll(List.of(temporal, temporal.plus(999, ChronoUnit.NANOS)));
      return sql + " BETWEEN ? AND ?";
    }
    List<String> ranges = new ArrayList<>();
    for (String start :
        product == Product.SQLITE && hidesDetail() ? startsOfSpellings(value) : List.<String>of()) {
      bound.addAll(List.of(start, start + "~"));
      ranges.add(sql + " BETWEEN ? AND ?");
    }
    return ranges.isEmpty() ? holds(value, bound) : "(" + String.join(" OR ", ranges) + ")";
  }

  /** How SQLite's text for a value may begin. An instant may have any offset. */
  private static List<String> startsOfSpellings(@Nullable Object value) {
    if (value instanceof LocalTime time) {
      return List.of(time.truncatedTo(ChronoUnit.SECONDS).toString());
    } else if (value instanceof LocalDateTime moment) {
      String iso = moment.truncatedTo(ChronoUnit.SECONDS).toString();
      return List.of(iso, iso.replace('T', ' '));
    } else if (value instanceof ZonedDateTime instant) {
      LocalDate day = instant.toLocalDate();
      return day.minusDays(1).datesUntil(day.plusDays(2)).map(LocalDate::toString).toList();
    }
    return List.of();
  }
}
