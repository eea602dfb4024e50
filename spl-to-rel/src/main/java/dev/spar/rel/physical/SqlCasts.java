package dev.spar.rel.physical;

import dev.spar.core.data.Decimals;
import dev.spar.core.data.ScaledLong;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Spellings;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.rel.algebra.SqlTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What SQL's casts call. The overloads serve generated loops. */
public final class SqlCasts {
  private SqlCasts() {}

  @SplFunction(form = "toFloat(number)", doc = "A number as a float.")
  public static double toFloat(Number number) {
    return number.doubleValue();
  }

  public static double toFloat(long number) {
    return (double) number;
  }

  public static double toFloat(double number) {
    return number;
  }

  public static double toFloat(ScaledLong number) {
    return Decimals.toDouble(number.unscaled(), number.scale());
  }

  @SplFunction(form = "toLong(number)", doc = "The nearest integer, and away from zero for a half.")
  public static long toLong(Number number) {
    if (number instanceof BigDecimal exact) {
      BigInteger whole = exact.setScale(0, RoundingMode.HALF_UP).toBigInteger();
      if (whole.bitLength() >= Long.SIZE) {
        throw outOfRange(number, "bigint");
      }
      return whole.longValue();
    }
    return number instanceof Double real ? toLong(real.doubleValue()) : number.longValue();
  }

  public static long toLong(long number) {
    return number;
  }

  public static long toLong(double number) {
    if (!(Math.abs(number) < 0x1p63)) {
      throw outOfRange(number, "bigint");
    }
    return number < 0 ? -Math.round(-number) : Math.round(number);
  }

  public static long toLong(ScaledLong number) {
    long unit = Decimals.power(number.scale());
    return number.whole() + 2 * (number.unscaled() % unit) / unit;
  }

  @SplFunction(
      form = "whole(up, number)",
      doc =
          "The floor or ceiling of what was taken for an integer, but may be a later row's fraction.")
  public static long whole(boolean up, Number number) {
    return toLong(
        Values.decimal(number).setScale(0, up ? RoundingMode.CEILING : RoundingMode.FLOOR));
  }

  public static long whole(boolean up, long number) {
    return number;
  }

  @SplFunction(form = "toInt(number)", doc = "An integer that fits in 32 bits.")
  public static int toInt(long number) {
    if (number != (int) number) {
      throw outOfRange(number, "integer");
    }
    return (int) number;
  }

  @SplFunction(
      form = "toDecimal(value)",
      doc = "A number or text as a decimal. A float counts as its shortest spelling.")
  public static BigDecimal toDecimal(Object value) {
    try {
      return value instanceof BigDecimal exact ? exact : new BigDecimal(Texts.of(value).strip());
    } catch (NumberFormatException e) {
      throw cannotRead(value, "a decimal");
    }
  }

  public static ScaledLong toDecimal(long value) {
    return new ScaledLong(value, 0, 0);
  }

  public static ScaledLong toDecimal(ScaledLong value) {
    return value;
  }

  @SplFunction(
      form = "within(number, digits)",
      doc = "A decimal with no more digits before its point.")
  public static BigDecimal within(BigDecimal number, Integer digits) {
    if (number.signum() != 0 && number.precision() - (long) number.scale() > digits) {
      throw outOfRange(number, "a decimal with " + digits + " digits before its point");
    }
    return number;
  }

  public static ScaledLong within(ScaledLong number, Integer digits) {
    if (Decimals.isScale(digits) && Math.abs(number.whole()) >= Decimals.power(digits)) {
      throw new ArithmeticException("too many digits");
    }
    return number;
  }

  @SplFunction(form = "toText(value)", doc = "Any value as text.")
  public static String toText(Object value) {
    return Texts.exact(value);
  }

  @SplFunction(
      form = "toTemporal(type, digits, tries, value)",
      doc =
          "Text, a date or a time as another of these. If it only tries, what does not fit is null.")
  public static @Nullable Object toTemporal(
      Type type, Integer digits, boolean tries, Object value, Context context) {
    Object read =
        value instanceof String text ? Spellings.read(text, type, context.job().zone()) : value;
    Type found = Type.of(read);
    if (!found.isTemporal() || (found == Type.TIME && type == Type.DATE)) {
      if (tries) {
        return null;
      }
      throw cannotRead(value, type.description())
          .hint("Read other spellings with strptime(text, format).");
    }
    long micros = Temporals.micros(read);
    long cut =
        micros
            - Math.floorMod(micros, Decimals.power(Math.max(0, SqlTypes.SECOND_DIGITS - digits)));
    return type == Type.DATETIME && found == Type.INSTANT
        ? Temporals.like(read, cut)
        : Temporals.of(type, cut);
  }

  @SplFunction(
      form = "intervalText(months, amount)",
      doc = "An interval of months or of microseconds as text.")
  public static String intervalText(boolean months, long amount) {
    long rest = months ? 0 : amount % Temporals.DAY;
    List<String> parts = new ArrayList<>();
    addCount(parts, months ? amount / 12 : amount / Temporals.DAY, months ? "year" : "day");
    addCount(parts, months ? amount % 12 : 0, "month");
    if (rest != 0 || parts.isEmpty()) {
      parts.add(
          (rest < 0 ? "-" : "")
              + DateTimeFormatter.ISO_LOCAL_TIME.format(Temporals.time(Math.abs(rest))));
    }
    return String.join(" ", parts);
  }

  private static void addCount(List<String> parts, long count, String unit) {
    if (count != 0) {
      parts.add(count + " " + unit + (Math.abs(count) == 1 ? "" : "s"));
    }
  }

  private static SplException cannotRead(Object value, String type) {
    return SplException.badArgument("cannot cast " + Values.describe(value) + " to " + type);
  }

  private static SplException outOfRange(Object number, String type) {
    return new SplException(
        ErrorCode.OUT_OF_RANGE, Texts.exact(number) + " is out of range for " + type);
  }
}
