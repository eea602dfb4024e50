package dev.spar.runtime.parameter;

import dev.spar.core.data.Decimals;
import dev.spar.core.data.Type;
import dev.spar.core.value.IsoDatePattern;
import dev.spar.core.value.Typing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A type that a parameter can be declared with. */
public enum ParameterType {
  ANY("any value"),
  BOOLEAN("true or false"),
  INT("an int"),
  LONG("a long"),
  FLOAT("a float"),
  DECIMAL("a decimal"),
  STRING("a string"),
  DATE("a date"),
  TIME("a time"),
  DATETIME("a datetime"),
  BLOB("a blob, or its Base64"),
  RECORD("a record");

  private static final Pattern DIGITS =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  final String description;

  ParameterType(String description) {
    this.description = description;
  }

  /** As it is written in a declaration. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The same value in this type, or null if the type has no such value. */
  @Nullable Object convert(Object given, ZoneId zone) {
    Object value = given instanceof String text ? read(text, zone) : given;
    Type type = Type.of(value);
    return switch (this) {
      case ANY -> value;
      case BOOLEAN -> type == Type.BOOL ? value : null;
      case INT, LONG, DECIMAL -> exactNumber(value);
      case FLOAT -> value instanceof Number number ? real(number) : null;
      case STRING -> type == Type.STRING || type.isInteger() ? String.valueOf(value) : null;
      case DATE ->
          value instanceof LocalDateTime moment && moment.toLocalTime().equals(LocalTime.MIDNIGHT)
              ? moment.toLocalDate()
              : type == Type.DATE ? value : null;
      case TIME -> type == Type.TIME ? value : null;
      case DATETIME ->
          value instanceof LocalDate day
              ? day.atStartOfDay()
              : type == Type.DATETIME || type == Type.INSTANT ? value : null;
      case BLOB -> type == Type.BLOB ? value : null;
      case RECORD -> type == Type.RECORD ? value : null;
    };
  }

  private @Nullable Object read(String text, ZoneId zone) {
    String bare = text.trim();
    return switch (this) {
      case ANY, STRING -> text;
      case BOOLEAN -> bare.matches("(?i)true|false") ? Boolean.valueOf(bare) : null;
      case INT, LONG, FLOAT, DECIMAL ->
          DIGITS.matcher(bare).matches() ? ArgumentText.decimal(bare) : Typing.number(bare);
      case DATE, DATETIME ->
          ISO_DATE.matcher(bare).lookingAt()
              ? IsoDatePattern.parse(bare, zone)
              : Typing.constant(bare);
      case TIME -> Objects.requireNonNullElse(IsoDatePattern.parseTime(bare), text);
      case BLOB -> decoded(bare);
      case RECORD -> ArgumentText.value(text);
    };
  }

  private static byte @Nullable [] decoded(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private static @Nullable Double real(Number number) {
    double real = number.doubleValue();
    return Double.isFinite(real) || number instanceof Double ? real : null;
  }

  private @Nullable Object exactNumber(@Nullable Object value) {
    if (!(value instanceof Number number)
        || (value instanceof Double real && !Double.isFinite(real))) {
      return null;
    }
    BigDecimal exact =
        number instanceof BigDecimal decimal
            ? decimal
            : number instanceof Double real
                ? Decimals.shortest(real)
                : BigDecimal.valueOf(number.longValue());
    try {
      return this == INT
          ? (Object) exact.intValueExact()
          : this == LONG ? (Object) exact.longValueExact() : exact;
    } catch (ArithmeticException fractionOrTooLarge) {
      return null;
    }
  }
}
