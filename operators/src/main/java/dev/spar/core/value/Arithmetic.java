package dev.spar.core.value;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, boxed for any operands and unboxed for integers. */
public final class Arithmetic {
  private static final int QUOTIENT_SCALE = 16;

  private Arithmetic() {}

  public static long add(long a, long b) {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw overflow();
    }
    return sum;
  }

  public static long subtract(long a, long b) {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw overflow();
    }
    return difference;
  }

  public static long multiply(long a, long b) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> 63) {
      throw overflow();
    }
    return product;
  }

  public static long quotient(long a, long b) {
    if (b == 0) {
      throw divisionByZero();
    }
    return b == -1 ? subtract(0, a) : a / b;
  }

  public static long remainder(long a, long b) {
    if (b == 0) {
      throw divisionByZero();
    }
    return a % b;
  }

  /** The number of midnights from {@code b} to {@code a}, both in microseconds. */
  public static long daysBetween(long a, long b) {
    return Math.floorDiv(a, Temporals.DAY) - Math.floorDiv(b, Temporals.DAY);
  }

  public static @Nullable Object add(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (Values.isInteger(x) && Values.isInteger(y)) {
        return add(x.longValue(), y.longValue());
      }
      return isDecimal(x, y)
          ? Values.decimal(x).add(Values.decimal(y))
          : (Object) (x.doubleValue() + y.doubleValue());
    }
    return a == null ? b : b == null ? a : addOthers(a, b);
  }

  private static @Nullable Object addOthers(Object a, Object b) {
    if (a instanceof String x && b instanceof String y) {
      return x.concat(y);
    } else if (a instanceof String text && b instanceof Number) {
      return add(Typing.number(text), b);
    } else if (a instanceof Number && b instanceof String text) {
      return add(a, Typing.number(text));
    } else if (b instanceof Number days && Type.of(a).isTemporal()) {
      return plusDays(a, days.longValue());
    } else if (a instanceof Number days && Type.of(b).isTemporal()) {
      return plusDays(b, days.longValue());
    }
    throw unfit(a, "+", b);
  }

  public static @Nullable Object subtract(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (Values.isInteger(x) && Values.isInteger(y)) {
        return integerLike(x, y, subtract(x.longValue(), y.longValue()));
      }
      return isDecimal(x, y)
          ? Values.decimal(x).subtract(Values.decimal(y))
          : (Object) (x.doubleValue() - y.doubleValue());
    }
    if (b == null) {
      return a;
    } else if (a == null && b instanceof Number) {
      return negate(b);
    } else if (a != null && Type.of(a).isTemporal() && b instanceof Number days) {
      return plusDays(a, -days.longValue());
    } else if (a != null && Type.of(a).isTemporal() && Type.of(b).isTemporal()) {
      return daysBetween(Temporals.micros(a), Temporals.micros(b));
    }
    throw unfit(a, "-", b);
  }

  public static @Nullable Object multiply(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (Values.isInteger(x) && Values.isInteger(y)) {
        return multiply(x.longValue(), y.longValue());
      }
      return isDecimal(x, y)
          ? Values.decimal(x).multiply(Values.decimal(y))
          : (Object) (x.doubleValue() * y.doubleValue());
    }
    if (a == null || b == null) {
      return null;
    } else if (a instanceof Seq members && b instanceof Number times) {
      return Multisets.repeat(members, times.intValue());
    } else if (a instanceof Number times && b instanceof Seq members) {
      return Multisets.repeat(members, times.intValue());
    }
    throw unfit(a, "*", b);
  }

  public static @Nullable Object divide(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (isDecimal(x, y)) {
        return Values.decimal(x)
            .divide(divisor(Values.decimal(y)), QUOTIENT_SCALE, RoundingMode.HALF_UP);
      }
      return x.doubleValue() / y.doubleValue();
    }
    if (a instanceof String || b instanceof String) {
      return (a == null ? "" : Texts.of(a)).concat(b == null ? "" : Texts.of(b));
    }
    if (a == null || b == null) {
      return null;
    }
    throw unfit(a, "/", b);
  }

  /** The {@code \} operator. */
  public static @Nullable Object quotient(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (isDecimal(x, y)) {
        return whole(x).divide(divisor(whole(y)), 0, RoundingMode.DOWN);
      }
      return integerLike(x, y, quotient(x.longValue(), y.longValue()));
    }
    if (a instanceof Seq members) {
      return Multisets.difference(members, Multisets.members(b));
    }
    if (a == null || b == null) {
      return null;
    }
    throw unfit(a, "\\", b);
  }

  /** The {@code %} operator. */
  public static @Nullable Object remainder(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      if (Values.isInteger(x) && Values.isInteger(y)) {
        return integerLike(x, y, remainder(x.longValue(), y.longValue()));
      }
      return isDecimal(x, y)
          ? Values.decimal(x).remainder(divisor(Values.decimal(y)))
          : (Object) (x.doubleValue() % y.doubleValue());
    }
    if (a instanceof Seq || b instanceof Seq) {
      return Multisets.symmetricDifference(Multisets.members(a), Multisets.members(b));
    }
    if (a == null || b == null) {
      return null;
    }
    throw unfit(a, "%", b);
  }

  public static @Nullable Object negate(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof Double real) {
      return -real;
    } else if (value instanceof BigDecimal exact) {
      return exact.negate();
    } else if (value instanceof Number integer) {
      return integerLike(integer, integer, subtract(0, integer.longValue()));
    } else if (value instanceof Reversed reversed) {
      return reversed.value();
    } else if (value instanceof String || Type.of(value).isTemporal()) {
      return new Reversed(value);
    }
    throw SplException.typeMismatch("cannot negate " + Values.describe(value));
  }

  public static SplException overflow() {
    return new SplException(
            ErrorCode.OVERFLOW, "integer overflow: the result is too large for a long")
        .hint("Convert an operand with decimal() or float().");
  }

  /** Ints give an int where the result fits one. */
  private static Number integerLike(Number a, Number b, long result) {
    return a instanceof Integer && b instanceof Integer ? Values.narrow(result) : (Number) result;
  }

  private static boolean isDecimal(Number a, Number b) {
    return a instanceof BigDecimal || b instanceof BigDecimal;
  }

  private static BigDecimal whole(Number number) {
    return Values.decimal(number).setScale(0, RoundingMode.DOWN);
  }

  private static BigDecimal divisor(BigDecimal value) {
    if (value.signum() == 0) {
      throw divisionByZero();
    }
    return value;
  }

  private static Object plusDays(Object temporal, long days) {
    return Temporals.like(temporal, Temporals.plusDays(Temporals.micros(temporal), days));
  }

  private static SplException divisionByZero() {
    return SplException.badArgument("division by zero");
  }

  static SplException unfit(@Nullable Object a, String operator, @Nullable Object b) {
    return SplException.typeMismatch(
        "cannot apply " + operator + " to " + Values.describe(a) + " and " + Values.describe(b));
  }
}
