package dev.spar.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Brings bound values into the few classes that a session takes: Boolean, Integer, Long, Double,
 * BigDecimal, String, byte[], the local types of {@code java.time}, OffsetDateTime, List, Map and
 * {@link Request.Table}.
 */
final class Arguments {
  static final int DEEPEST = 100;

  private Arguments() {}

  /** A copy, so that the caller may go on to change its arrays and lists. */
  static @Nullable Object of(@Nullable Object value) throws SQLException {
    return value instanceof Object[][] rows && rows.length > 0 ? table(rows) : of(value, 0);
  }

  private static @Nullable Object of(@Nullable Object value, int depth) throws SQLException {
    if (value == null || value instanceof Integer || value instanceof String) {
      return value;
    } else if (depth > DEEPEST) {
      throw Failures.of(
          Failures.BAD_VALUE, "a bound value is nested more than " + DEEPEST + " deep");
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof Collection<?> members) {
      return members(members.toArray(), depth);
    } else if (value instanceof Array array) {
      return members(array.getArray(), depth);
    } else if (value.getClass().isArray()) {
      return members(value, depth);
    } else if (value instanceof Map<?, ?> fields) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        copy.put(String.valueOf(field.getKey()), of(field.getValue(), depth + 1));
      }
      return copy;
    }
    return other(value);
  }

  private static Object number(Number number) {
    if (number instanceof Byte || number instanceof Short) {
      return number.intValue();
    } else if (number instanceof Float) {
      return Double.valueOf(number.toString());
    }
    return number instanceof BigInteger whole ? new BigDecimal(whole) : number;
  }

  private static @Nullable Object other(Object value) throws SQLException {
    if (value instanceof Timestamp || value instanceof Date || value instanceof Time) {
      return WallClock.of((java.util.Date) value, null);
    } else if (value instanceof java.util.Date instant) {
      return other(instant.toInstant());
    } else if (value instanceof Instant instant) {
      return OffsetDateTime.ofInstant(instant, ZoneId.systemDefault());
    } else if (value instanceof ZonedDateTime instant) {
      return instant.toOffsetDateTime();
    } else if (value instanceof Blob blob) {
      return bytes(blob.getBinaryStream(), Long.MAX_VALUE);
    } else if (value instanceof Clob clob) {
      return text(clob.getCharacterStream(), Long.MAX_VALUE);
    } else if (value instanceof SQLXML xml) {
      return xml.getString();
    }
    boolean isText =
        value instanceof CharSequence
            || value instanceof Character
            || value instanceof URL
            || value instanceof UUID;
    return isText ? value.toString() : value;
  }

  private static List<@Nullable Object> members(Object array, int depth) throws SQLException {
    List<@Nullable Object> members = new ArrayList<>();
    for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
      members.add(of(java.lang.reflect.Array.get(array, i), depth + 1));
    }
    return members;
  }

  private static Request.Table table(Object[][] titled) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int row = 1; row < titled.length; row++) {
      if (titled[row].length > titled[0].length) {
        throw Failures.of(
            Failures.BAD_VALUE,
            "row " + row + " of a bound table has more values than there are names");
      }
      rows.add(members(titled[row], 1));
    }
    return new Request.Table(Arrays.stream(titled[0]).map(String::valueOf).toList(), rows);
  }

  /** The value converted to one of {@link Types}. */
  static @Nullable Object as(int sqlType, @Nullable Object given) throws SQLException {
    Object value = of(given, 0);
    if (value == null) {
      return null;
    }
    return switch (sqlType) {
      case Types.BOOLEAN, Types.BIT -> Conversions.truth(value);
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER ->
          (Object) (int) Conversions.whole(value, Integer.MAX_VALUE);
      case Types.BIGINT -> (Object) Conversions.whole(value, Long.MAX_VALUE);
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> (Object) Conversions.real(value);
      case Types.DECIMAL, Types.NUMERIC -> Conversions.decimal(value);
      case Types.CHAR, Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR -> Conversions.text(value);
      case Types.DATE -> Conversions.moment(value).toLocalDate();
      case Types.TIME -> Conversions.moment(value).toLocalTime();
      case Types.TIMESTAMP -> value instanceof OffsetDateTime ? value : Conversions.moment(value);
      default -> given;
    };
  }

  static byte @Nullable [] bytes(@Nullable InputStream stream, long length) throws SQLException {
    try {
      return stream == null ? null : stream.readNBytes((int) Math.min(length, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw new SQLException("cannot read a bound stream", Failures.BAD_VALUE, e);
    }
  }

  static @Nullable String ascii(@Nullable InputStream stream, long length) throws SQLException {
    byte[] bytes = bytes(stream, length);
    return bytes == null ? null : new String(bytes, ISO_8859_1);
  }

  static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
    if (reader == null) {
      return null;
    }
    StringWriter text = new StringWriter();
    try {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new SQLException("cannot read a bound stream", Failures.BAD_VALUE, e);
    }
    return text.getBuffer().substring(0, (int) Math.min(length, text.getBuffer().length()));
  }
}
