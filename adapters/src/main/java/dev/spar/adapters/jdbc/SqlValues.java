package dev.spar.adapters.jdbc;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns what a driver gives into SPL's values. */
final class SqlValues {
  /** Adds one column's value in the current row to a column, and says roughly how large it is. */
  interface Getter {
    int get(ResultSet row, int column, ColumnBuilder into) throws SQLException;
  }

  private interface Fetch {
    @Nullable Object of(ResultSet row, int column) throws SQLException;
  }

  private static final int WORD_BYTES = 8;
  private static final int LAST_YEAR = 1_000_000;

  private SqlValues() {}

  static Getter getter(ResultSetMetaData about, int column, Product product) throws SQLException {
    String name = String.valueOf(about.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    if (product == Product.SQLITE) {
      Type declared = declaredInSqlite(name);
      return boxed((row, at) -> fromSqlite(row.getObject(at), declared));
    }
    if (name.contains("unsigned") || name.equals("money")) {
      return boxed(ResultSet::getObject);
    }
    return switch (about.getColumnType(column)) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> getter(Type.INT);
      case Types.BIGINT -> getter(Type.LONG);
      case Types.DOUBLE -> getter(Type.FLOAT);
      case Types.CHAR, Types.VARCHAR, Types.NVARCHAR, Types.CLOB -> getter(Type.STRING);
      case Types.BINARY, Types.VARBINARY ->
          name.equals("uuid") ? getter(Type.STRING) : boxed(ResultSet::getBytes);
      case Types.DATE -> getter(Type.DATE);
      case Types.TIME -> ofClass(name.equals("timetz") ? OffsetTime.class : LocalTime.class);
      case Types.TIMESTAMP ->
          ofClass(name.equals("timestamptz") ? OffsetDateTime.class : LocalDateTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE -> ofClass(OffsetDateTime.class);
      default -> name.equals("json") ? getter(Type.STRING) : boxed(ResultSet::getObject);
    };
  }

  /** For a column that is to be read as this type, whatever the database calls it. */
  static Getter getter(Type type) {
    return switch (type) {
      case INT, LONG ->
          (row, column, into) -> {
            long value = row.getLong(column);
            Type fitting = type == Type.INT && (int) value == value ? Type.INT : Type.LONG;
            into.addWord(value == 0 && row.wasNull() ? Type.NULL : fitting, value);
            return WORD_BYTES;
          };
      case FLOAT ->
          (row, column, into) -> {
            long bits = Double.doubleToRawLongBits(row.getDouble(column));
            into.addWord(bits == 0 && row.wasNull() ? Type.NULL : Type.FLOAT, bits);
            return WORD_BYTES;
          };
      case STRING -> boxed(ResultSet::getString);
      case DATE -> ofClass(LocalDate.class);
      case DATETIME -> ofClass(LocalDateTime.class);
      default -> boxed(ResultSet::getObject);
    };
  }

  private static Getter ofClass(Class<?> type) {
    return boxed((row, column) -> row.getObject(column, type));
  }

  private static Getter boxed(Fetch fetch) {
    return (row, column, into) -> {
      Object value = toSpl(fetch.of(row, column));
      into.add(value);
      return WORD_BYTES
          + (value instanceof String text
              ? text.length()
              : value instanceof byte[] bytes ? bytes.length : 0);
    };
  }

  /** A value of a type that SPL lacks becomes its text. */
  static @Nullable Object toSpl(@Nullable Object value) throws SQLException {
    Type type = Type.of(value);
    if (value == null || type != Type.OTHER) {
      return value != null && type.isTemporal() ? inMilliseconds(value, type) : value;
    } else if (value instanceof Float real) {
      return real.doubleValue();
    } else if (value instanceof Short || value instanceof Byte) {
      return ((Number) value).intValue();
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof Clob text) {
      return text.getSubString(1, Math.toIntExact(text.length()));
    } else if (value instanceof Blob bytes) {
      return bytes.getBytes(1, Math.toIntExact(bytes.length()));
    } else if (value instanceof SQLXML xml) {
      return xml.getString();
    } else if (value instanceof java.sql.Array array) {
      return toSpl(array.getArray());
    } else if (value instanceof Object[] members) {
      ColumnBuilder values = new ColumnBuilder(members.length);
      for (Object member : members) {
        values.add(toSpl(member));
      }
      return new Seq(values.build());
    }
    return toSpl(localOrText(value));
  }

  private static Object localOrText(Object value) {
    if (value instanceof OffsetDateTime moment) {
      return Math.abs(moment.getYear()) > LAST_YEAR
          ? moment.toLocalDateTime()
          : moment.atZoneSameInstant(ZoneId.systemDefault()).toLocalDateTime();
    } else if (value instanceof OffsetTime time) {
      return time.toLocalTime();
    } else if (value instanceof Timestamp moment) {
      return moment.toLocalDateTime();
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    }
    return value instanceof java.sql.Time time ? time.toLocalTime() : value.toString();
  }

  private static Object inMilliseconds(Object temporal, Type type) {
    Object day = temporal instanceof LocalDateTime moment ? moment.toLocalDate() : temporal;
    if (day instanceof LocalDate date && Math.abs(date.getYear()) > LAST_YEAR) {
      throw new SplException(ErrorCode.OUT_OF_RANGE, "the database gave an infinite date")
          .hint("Replace it in the SQL, as with nullif(day, 'infinity').");
    }
    return type == Type.DATE ? temporal : Temporals.of(type, Temporals.micros(temporal));
  }

  /** The type that SQLite lacks but a column was declared with; else {@code OTHER}. */
  static Type declaredInSqlite(String typeName) {
    return switch (typeName.toLowerCase(Locale.ROOT)) {
      case "boolean", "bool" -> Type.BOOL;
      case "date" -> Type.DATE;
      case "time" -> Type.TIME;
      case "datetime", "timestamp" -> Type.DATETIME;
      default -> Type.OTHER;
    };
  }

  /** Any column may hold any value, so one that does not fit its declaration stays as it is. */
  private static @Nullable Object fromSqlite(@Nullable Object value, Type declared) {
    if (declared == Type.BOOL && value instanceof Integer flag && (flag == 0 || flag == 1)) {
      return flag == 1;
    }
    if (!declared.isTemporal() || !(value instanceof String text)) {
      return value;
    }
    try {
      if (declared == Type.TIME) {
        return LocalTime.parse(text);
      }
      return text.length() > "yyyy-MM-dd".length()
          ? LocalDateTime.parse(text.replace(' ', 'T'))
          : LocalDate.parse(text);
    } catch (DateTimeException e) {
      return text;
    }
  }
}
