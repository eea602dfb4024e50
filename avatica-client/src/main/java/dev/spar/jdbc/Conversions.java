package dev.spar.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** Turns a value into the type that a getter asks for, or says why it cannot. */
final class Conversions {
  private static final int LONGEST_SHOWN = 60;

  private Conversions() {}

  static String text(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + text(moment.toLocalTime());
    } else if (value instanceof OffsetDateTime instant) {
      return text(instant.toLocalDateTime());
    } else if (value instanceof Double number
        && Math.abs(number) >= 1e-7
        && Math.abs(number) < 1e21) {
      BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
      return digits.setScale(Math.max(1, digits.scale())).toPlainString();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }

  static boolean truth(Object value) throws SQLException {
    if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw unfit(value, "a boolean");
    };
  }

  static BigDecimal decimal(Object value) throws SQLException {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    try {
      return value instanceof BigDecimal number ? number : new BigDecimal(value.toString().strip());
    } catch (NumberFormatException e) {
      throw unfit(value, "a number");
    }
  }

  static double real(Object value) throws SQLException {
    return (value instanceof Number number ? number : decimal(value)).doubleValue();
  }

  /** The whole part, which must lie between {@code -most - 1} and {@code most}. */
  static long whole(Object value, long most) throws SQLException {
    BigDecimal number = decimal(value);
    if (number.compareTo(BigDecimal.valueOf(most)) > 0
        || number.compareTo(BigDecimal.valueOf(-most - 1)) < 0) {
      throw unfit(value, "an integer of at most " + most);
    }
    return number.longValue();
  }

  static LocalDateTime moment(Object value) throws SQLException {
    if (value instanceof LocalDateTime moment) {
      return moment;
    } else if (value instanceof OffsetDateTime instant) {
      return instant.toLocalDateTime();
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (value instanceof LocalTime time) {
      return LocalDate.EPOCH.atTime(time);
    }
    String text = value.toString().strip().replace(' ', 'T');
    try {
      return moment(
          text.contains("T")
              ? LocalDateTime.parse(text)
              : text.contains(":") ? LocalTime.parse(text) : LocalDate.parse(text));
    } catch (DateTimeException e) {
      throw unfit(value, "a date or a time");
    }
  }

  static byte[] bytes(Object value) throws SQLException {
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    throw unfit(value, "bytes");
  }

  static SQLException unfit(Object value, String wanted) {
    String text = text(value);
    String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    return Failures.of(Failures.BAD_VALUE, "the value " + shown + " cannot be read as " + wanted);
  }
}
