package dev.spar.core.arithmetic;

import dev.spar.core.data.DecimalColumn;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * What each arithmetic operator makes of numbers and nulls. Rows, kernels and compiled loops all
 * take the type of a result from here.
 */
public enum NumericOperator {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  QUOTIENT,
  REMAINDER;

  private static final int QUOTIENT_SCALE = 16;

  /**
   * Whether a null counts as nothing, so that the other operand decides the type. If not, it gives
   * null.
   */
  public boolean skipsNull() {
    return this == ADD || this == SUBTRACT;
  }

  /** Whether operands that are not decimals give a float rather than an integer. */
  public boolean givesFloat(boolean hasFloat) {
    return this == DIVIDE || (hasFloat && this != QUOTIENT);
  }

  /** Whether two ints give an int where the result fits one. Otherwise integers give a long. */
  public boolean keepsInts() {
    return this != ADD && this != MULTIPLY;
  }

  /** Whether scaled longs give its exact result, with the {@link #scale} of a sum or a product. */
  public boolean takesScaledLongs() {
    return skipsNull() || this == MULTIPLY;
  }

  /** The scale of a sum, difference or product, in the terms of {@link DecimalColumn#ownScale}. */
  public int scale(int a, int b) {
    if ((a & b) < 0) {
      return keepsInts() ? Math.max(a, b) : DecimalColumn.LONG;
    }
    return this == MULTIPLY ? Math.max(a, 0) + Math.max(b, 0) : Math.max(a, b);
  }

  /** The result where either operand is null. */
  @Nullable Object withNull(@Nullable Object a, @Nullable Object b) {
    if (!skipsNull()) {
      return null;
    }
    return b == null ? a : this == SUBTRACT ? Arithmetic.negate(b) : b;
  }

  Number apply(Number a, Number b) {
    if (a instanceof BigDecimal || b instanceof BigDecimal) {
      return apply(Values.decimal(a), Values.decimal(b));
    }
    if (givesFloat(a instanceof Double || b instanceof Double)) {
      return apply(a.doubleValue(), b.doubleValue());
    }
    long result = apply(a.longValue(), b.longValue());
    return keepsInts() && a instanceof Integer && b instanceof Integer
        ? Values.narrow(result)
        : (Number) result;
  }

  // Unlike a switch, these tests fold away where the operator is a constant.
  private long apply(long a, long b) {
    if (skipsNull()) {
      return this == ADD ? Arithmetic.add(a, b) : Arithmetic.subtract(a, b);
    } else if (this == MULTIPLY) {
      return Arithmetic.multiply(a, b);
    }
    return this == REMAINDER ? Arithmetic.remainder(a, b) : Arithmetic.quotient(a, b);
  }

  private double apply(double a, double b) {
    if (skipsNull()) {
      return this == ADD ? a + b : a - b;
    }
    return this == MULTIPLY ? a * b : this == DIVIDE ? a / b : a % b;
  }

  private BigDecimal apply(BigDecimal a, BigDecimal b) {
    return switch (this) {
      case ADD -> a.add(b);
      case SUBTRACT -> a.subtract(b);
      case MULTIPLY -> a.multiply(b);
      case DIVIDE -> a.divide(divisor(b), QUOTIENT_SCALE, RoundingMode.HALF_UP);
      case QUOTIENT -> whole(a).divide(divisor(whole(b)), 0, RoundingMode.DOWN);
      case REMAINDER -> a.remainder(divisor(b));
    };
  }

  private static BigDecimal whole(BigDecimal number) {
    return number.setScale(0, RoundingMode.DOWN);
  }

  private static BigDecimal divisor(BigDecimal value) {
    if (value.signum() == 0) {
      throw Arithmetic.divisionByZero();
    }
    return value;
  }
}
