package dev.spar.runtime.library.convert;

import dev.spar.core.data.Decimals;
import dev.spar.core.data.ExactFloat;
import dev.spar.core.data.ScaledLong;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Amount;
import dev.spar.core.value.Typing;
import dev.spar.core.value.Values;
import dev.spar.runtime.library.time.ZoneFunctions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Converting to numbers. The overloads serve generated loops. */
public final class NumberConversions {
  private static final double LONG_LIMIT = 0x1p63;
  private static final int LARGEST_EXPONENT = 10_000;

  /** The time to read a number exactly grows with the square of its length. */
  private static final int MOST_DIGITS = 100_000;

  private NumberConversions() {}

  @SplFunction(
      form = "int(value)",
      doc =
          "A number, or the number in a text, truncated to a 32-bit integer. One too large is an error.")
  @Example(spl = "int(\"-3.9\")", gives = "-3")
  public static @Nullable Integer intOf(Object value) {
    if (value instanceof String text) {
      Double real = readFloat(text);
      return real == null || real.isNaN() ? null : intOf(real.doubleValue());
    }
    return value instanceof Double real
        ? intOf(real.doubleValue())
        : intOf(truncated("int", value));
  }

  public static int intOf(long value) {
    if ((int) value != value) {
      throw tooLarge("int", value);
    }
    return (int) value;
  }

  public static int intOf(ScaledLong value) {
    return intOf(value.whole());
  }

  public static int intOf(double value) {
    if (!(value > Integer.MIN_VALUE - 1.0 && value < Integer.MAX_VALUE + 1.0)) {
      throw tooLarge("int", value);
    }
    return (int) value;
  }

  @SplFunction(
      form = "long(value)",
      doc =
          "A number truncated to a 64-bit integer, the integer that a text spells, or the milliseconds since 1970 UTC of a date or time.")
  @Example(spl = "long(\"9007199254740993\")", gives = "9007199254740993")
  public static @Nullable Long longOf(Object value, Context context) {
    if (value instanceof String text) {
      return longOf(text, 10);
    }
    return Type.of(value).isTemporal()
        ? ZoneFunctions.instantOf(value, context.job().zone()).toInstant().toEpochMilli()
        : truncated("long", value);
  }

  public static long longOf(double value, Context context) {
    return truncated(value);
  }

  public static long longOf(ScaledLong value, Context context) {
    return value.whole();
  }

  public static long longOf(long value, Context context) {
    return value;
  }

  public static long longOf(Instant value, Context context) {
    return value.toEpochMilli();
  }

  @SplFunction(
      form = "long(text, radix)",
      doc = "The integer that a text spells in a base from 2 to 36.")
  @Example(spl = "long(\"ff\",16)", gives = "255")
  public static @Nullable Long longOf(String text, int radix) {
    if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX) {
      throw Misuse.wrongValue("long", "a base from 2 to 36", radix);
    }
    try {
      return Long.parseLong(text, radix);
    } catch (NumberFormatException notAnInteger) {
      return null;
    }
  }

  private static long truncated(double value) {
    if (!(value >= -LONG_LIMIT && value < LONG_LIMIT)) {
      throw tooLarge("long", value);
    }
    return (long) value;
  }

  /** A number without its fraction; an error that names the function if no long can hold it. */
  public static long truncated(String function, Object value) {
    if (value instanceof BigDecimal exact) {
      BigInteger whole = exact.toBigInteger();
      if (whole.bitLength() >= Long.SIZE) {
        throw tooLarge(function, value);
      }
      return whole.longValue();
    }
    return value instanceof Double real
        ? truncated(real.doubleValue())
        : numeric(function, value).longValue();
  }

  private static SplException tooLarge(String type, Object value) {
    return new SplException(
            ErrorCode.OVERFLOW, "overflow: " + type + "() cannot hold " + Values.describe(value))
        .hint(type.equals("int") ? "Use long() or decimal()." : "Use decimal() or float().");
  }

  @SplFunction(form = "float(value)", doc = "A number, or the number in a text, as a float.")
  @Example(spl = "float(\"1e-2\")", gives = "0.01")
  public static @Nullable Double floatOf(Object value) {
    return value instanceof String text
        ? readFloat(text)
        : (Double) numeric("float", value).doubleValue();
  }

  public static double floatOf(long value) {
    return (double) value;
  }

  public static double floatOf(ScaledLong value) {
    return Decimals.toDouble(value.unscaled(), value.scale());
  }

  public static double floatOf(double value) {
    return value;
  }

  private static @Nullable Double readFloat(String text) {
    long digits = 0;
    int at = 0;
    for (;
        at < Math.min(text.length(), 15) && text.charAt(at) >= '0' && text.charAt(at) <= '9';
        at++) {
      digits = digits * 10 + text.charAt(at) - '0';
    }
    if (at == text.length()) {
      return at == 0 ? null : (Double) (double) digits;
    }
    try {
      return Double.valueOf(text);
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  @SplFunction(
      form = "decimal(value)",
      doc =
          "A number, or the number in a text, as a decimal. A float gives its exact binary value.")
  @Example(spl = "decimal(\"0.1\")+decimal(\"0.2\")", gives = "0.3m")
  public static @Nullable BigDecimal decimal(Object value) {
    if (!(value instanceof String text)) {
      return value instanceof Double real && Double.isFinite(real)
          ? new BigDecimal(real)
          : Values.decimal(numeric("decimal", value));
    }
    try {
      BigDecimal exact = new BigDecimal(fewEnoughDigits(text));
      if (Math.abs((long) exact.scale()) > LARGEST_EXPONENT + (long) text.length()) {
        throw new SplException(
            ErrorCode.LIMIT, "the exponent of a decimal may not exceed " + LARGEST_EXPONENT);
      }
      return exact;
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  public static ScaledLong decimal(long value) {
    return new ScaledLong(value, 0, 0);
  }

  public static ScaledLong decimal(ScaledLong value) {
    return value;
  }

  public static ExactFloat decimal(double value) {
    if (!Double.isFinite(value)) {
      throw new ArithmeticException("no decimal has this value");
    }
    return new ExactFloat(value);
  }

  @SplFunction(
      form = "number(value, pattern)",
      doc =
          "The integer or float that a text spells, or else null. It may be an amount such as $1,250.00, (4.25) or 1.299,99, unless that has two readings, as 1,250 has. A number pattern must cover all of the text. A number in place of the pattern is given instead of null.")
  @Example(spl = "number(\"1,234.5\",\"#,##0.0\")", gives = "1234.5")
  @Example(spl = "number(\"($1,234.50)\")", gives = "-1234.5")
  @Example(spl = "number(\"n/a\",0)", gives = "0")
  public static @Nullable Number number(@Nullable Object value, @Nullable Object pattern) {
    if (value instanceof Number number) {
      return number;
    }
    if (pattern instanceof String spelling) {
      return value instanceof String text
          ? NumberPattern.of(spelling).parse(fewEnoughDigits(text))
          : null;
    }
    Number otherwise = pattern == null ? null : numeric("number", pattern);
    Number read = value instanceof String text ? numberIn(text) : null;
    return read != null ? read : otherwise;
  }

  private static @Nullable Number numberIn(String text) {
    Number plain = Typing.number(text);
    Amount amount = plain == null ? Amount.parse(text) : null;
    if (amount == null) {
      return plain;
    }
    BigDecimal exact = amount.value();
    boolean isInteger = exact.scale() == 0 && exact.unscaledValue().bitLength() < Long.SIZE;
    return isInteger ? Values.narrow(exact.longValue()) : (Number) exact.doubleValue();
  }

  private static Number numeric(String function, Object value) {
    if (value instanceof Number number) {
      return number;
    }
    throw Misuse.wrongType(function, "a number or a string", value);
  }

  private static String fewEnoughDigits(String text) {
    if (text.length() > MOST_DIGITS
        && text.chars().filter(Character::isDigit).count() > MOST_DIGITS) {
      throw new SplException(
          ErrorCode.LIMIT, "a number is read from at most " + MOST_DIGITS + " digits");
    }
    return text;
  }
}
