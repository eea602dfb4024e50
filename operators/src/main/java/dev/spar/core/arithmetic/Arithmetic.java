package dev.spar.core.arithmetic;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Reversed;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, boxed for any operands and unboxed for integers. */
public final class Arithmetic {

  private static final Set<String> SHEET_ERRORS =
      Set.of(
          "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!");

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
      return NumericOperator.ADD.apply(x, y);
    }
    return a == null || b == null ? NumericOperator.ADD.withNull(a, b) : addOthers(a, b);
  }

  private static @Nullable Object addOthers(Object a, Object b) {
    if (a instanceof String x && b instanceof String y) {
      return x.concat(y);
    } else if (a instanceof String text && b instanceof Number) {
      return add(addend(text), b);
    } else if (a instanceof Number && b instanceof String text) {
      return add(a, addend(text));
    } else if (b instanceof Number days && Type.of(a).isTemporal()) {
      return plusDays(a, days.longValue());
    } else if (a instanceof Number days && Type.of(b).isTemporal()) {
      return plusDays(b, days.longValue());
    }
    throw unfit(a, "+", b);
  }

  public static @Nullable Object subtract(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return NumericOperator.SUBTRACT.apply(x, y);
    }
    if (b == null || (a == null && b instanceof Number)) {
      return NumericOperator.SUBTRACT.withNull(a, b);
    } else if (a != null && Type.of(a).isTemporal() && b instanceof Number days) {
      return plusDays(a, -days.longValue());
    } else if (a != null && Type.of(a).isTemporal() && Type.of(b).isTemporal()) {
      return daysBetween(Temporals.micros(a), Temporals.micros(b));
    }
    throw unfit(a, "-", b);
  }

  public static @Nullable Object multiply(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return NumericOperator.MULTIPLY.apply(x, y);
    }
    if (a == null || b == null) {
      return NumericOperator.MULTIPLY.withNull(a, b);
    } else if (a instanceof Seq members && b instanceof Number times) {
      return Multisets.repeat(members, times.intValue());
    } else if (a instanceof Number times && b instanceof Seq members) {
      return Multisets.repeat(members, times.intValue());
    }
    throw unfit(a, "*", b);
  }

  public static @Nullable Object divide(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return NumericOperator.DIVIDE.apply(x, y);
    }
    if (a instanceof String || b instanceof String) {
      return (a == null ? "" : Texts.of(a)).concat(b == null ? "" : Texts.of(b));
    }
    if (a == null || b == null) {
      return NumericOperator.DIVIDE.withNull(a, b);
    }
    throw unfit(a, "/", b);
  }

  /** The {@code \} operator. */
  public static @Nullable Object quotient(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return NumericOperator.QUOTIENT.apply(x, y);
    }
    if (a instanceof Seq members) {
      return Multisets.difference(members, Multisets.members(b));
    }
    if (a == null || b == null) {
      return NumericOperator.QUOTIENT.withNull(a, b);
    }
    throw unfit(a, "\\", b);
  }

  /** The {@code %} operator. */
  public static @Nullable Object remainder(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return NumericOperator.REMAINDER.apply(x, y);
    }
    if (a instanceof Seq || b instanceof Seq) {
      return Multisets.symmetricDifference(Multisets.members(a), Multisets.members(b));
    }
    if (a == null || b == null) {
      return NumericOperator.REMAINDER.withNull(a, b);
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
      return NumericOperator.SUBTRACT.apply(0, integer);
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

  /** The number that a text spells, or null if it has no digit and so adds nothing. */
  private static @Nullable Number addend(String text) {
    Number number = Typing.number(text);
    if (number == null) {
      refuseDigits(text);
    }
    return number;
  }

  /**
   * Fails on a text with a digit: it is a number that was not recognised, which a sum must not
   * skip. Nor must it skip the error of a formula in a sheet.
   */
  public static void refuseDigits(String text) {
    if (text.startsWith("#") && SHEET_ERRORS.contains(text)) {
      throw SplException.typeMismatch("cannot add up " + text + ": it is the error of a formula")
          .hint("Mend the formula in the sheet, or leave such rows out with select.");
    }
    if (text.chars().anyMatch(Character::isDigit)) {
      throw SplException.typeMismatch(
              "cannot add up the string \"" + text + "\": it has digits but is not a number")
          .hint("Convert it first, as with number(x) or number(x,\"#,###\"). To join text, use /.");
    }
  }

  private static Object plusDays(Object temporal, long days) {
    return Temporals.like(temporal, Temporals.plusDays(Temporals.micros(temporal), days));
  }

  static SplException divisionByZero() {
    return SplException.badArgument("division by zero");
  }

  static SplException unfit(@Nullable Object a, String operator, @Nullable Object b) {
    return SplException.typeMismatch(
        "cannot apply " + operator + " to " + Values.describe(a) + " and " + Values.describe(b));
  }
}
