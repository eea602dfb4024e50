package dev.spar.core.function;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks an argument's value against the Java type of its parameter, and converts numbers. */
public record Conversion(String function, String parameter, Class<?> type) {
  /** Null stays null, except as a boolean. */
  public @Nullable Object apply(@Nullable Object value) {
    if (type == Object.class) {
      return value;
    }
    if (type == boolean.class || (type == Boolean.class && value != null)) {
      return Values.isTrue(value);
    }
    if (value == null || type.isInstance(value)) {
      return value;
    }
    if (value instanceof Number number) {
      if (type == int.class || type == Integer.class) {
        return toInt(number.longValue());
      } else if (type == long.class || type == Long.class) {
        return number.longValue();
      } else if (type == double.class || type == Double.class) {
        return number.doubleValue();
      } else if (type == BigDecimal.class) {
        return Values.decimal(number);
      } else if (type == BigInteger.class) {
        return Values.decimal(number).toBigInteger();
      }
    }
    if (value instanceof ZonedDateTime instant && type == LocalDateTime.class) {
      return instant.toLocalDateTime();
    }
    throw SplException.typeMismatch(
        function
            + " needs "
            + expected()
            + " for "
            + parameter
            + ", not "
            + Values.describe(value));
  }

  /** A count or position beyond an int is as far out of range as the nearest int. */
  public static int toInt(long value) {
    return (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, value));
  }

  private String expected() {
    if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
      return "a number";
    }
    String name =
        type == Seq.class
            ? "sequence"
            : type == Rec.class ? "record" : type == byte[].class ? "blob" : type.getSimpleName();
    return "a " + name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }
}
