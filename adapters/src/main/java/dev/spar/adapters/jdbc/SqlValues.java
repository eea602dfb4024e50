package dev.spar.adapters.jdbc;

import dev.spar.adapters.binary.ShortestFloat;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the objects that a driver gives into SPL's values. */
final class SqlValues {
  /** How Oracle's and SQL Server's own classes give their zoned timestamps. */
  private static final List<String> OFFSET_GETTERS =
      List.of("toOffsetDateTime", "getOffsetDateTime");

  private SqlValues() {}

  /** A value of a type that SPL lacks becomes its text. */
  static @Nullable Object toSpl(@Nullable Object value, Database database) throws SQLException {
    Type type = Type.of(value);
    if (value == null || (type != Type.OTHER && !type.isTemporal())) {
      return value;
    } else if (value instanceof ZonedDateTime instant) {
      return toSpl(instant.toOffsetDateTime(), database);
    } else if (value instanceof OffsetDateTime instant) {
      requireFinite(instant.toLocalDate());
      return Instants.of(instant.toInstant(), database.job().zone());
    } else if (value instanceof LocalDate date) {
      requireFinite(date);
      return date;
    } else if (type.isTemporal()) {
      if (value instanceof LocalDateTime moment) {
        requireFinite(moment.toLocalDate());
      }
      return Temporals.of(type, Temporals.micros(value));
    } else if (value instanceof ResultSet rows) {
      return ResultReader.table(rows, database);
    } else if (value.getClass().isArray()) {
      ColumnBuilder members = new ColumnBuilder();
      for (int i = 0; i < Array.getLength(value); i++) {
        members.add(toSpl(Array.get(value, i), database));
      }
      return new Seq(members.build());
    }
    return toSpl(plainer(value), database);
  }

  private static @Nullable Object plainer(Object value) throws SQLException {
    if (value instanceof Float real) {
      return ShortestFloat.widen(real);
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
      return array.getArray();
    } else if (value instanceof Struct struct) {
      return struct.getAttributes();
    } else if (value instanceof Timestamp moment) {
      return moment.toLocalDateTime();
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof Time time) {
      return time.toLocalTime()
          .with(ChronoField.MILLI_OF_SECOND, Math.floorMod(time.getTime(), 1000));
    }
    return ofOwnClass(value);
  }

  private static Object ofOwnClass(Object value) {
    for (Method method : value.getClass().getMethods()) {
      if (OFFSET_GETTERS.contains(method.getName()) && method.getParameterCount() == 0) {
        try {
          return method.invoke(value);
        } catch (ReflectiveOperationException e) {
          throw unreadable(value);
        }
      }
    }
    String text = value.toString();
    if (text.startsWith(value.getClass().getName() + "@")) {
      throw unreadable(value);
    }
    return text;
  }

  private static SplException unreadable(Object value) {
    return SplException.typeMismatch(
            "the database gave a value of the type "
                + value.getClass().getSimpleName()
                + ", which has no text")
        .hint("Cast it in the SQL.");
  }

  private static void requireFinite(LocalDate date) {
    if (Math.abs(date.toEpochDay()) > Temporals.FARTHEST_DAY) {
      throw new SplException(
              ErrorCode.OUT_OF_RANGE,
              "the database gave an infinite date, or one beyond the calendar")
          .hint("Replace it in the SQL, as with nullif(day, 'infinity').");
    }
  }
}
