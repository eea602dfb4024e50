package dev.spar.runtime.library.math;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.ExactFloat;
import dev.spar.core.data.ScaledLong;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Signs, rounding and remainders. The overloads serve generated loops. */
public final class RoundingFunctions {
  /** The powers of ten that a float holds exactly. */
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  /** From here on a float has no fraction. */
  private static final double ALL_WHOLE = 0x1p52;

  private static final int MOST_PLACES = 10_000;

  private RoundingFunctions() {}

  @SplFunction(form = "abs(x)", doc = "The absolute value, of the same type.")
  @Example(spl = "abs(-2.5)", gives = "2.5")
  public static Number abs(Number x) {
    if (x instanceof Double real) {
      return abs(real.doubleValue());
    }
    return x instanceof BigDecimal exact ? exact.abs() : typedLike(x, abs(x.longValue()));
  }

  public static long abs(long x) {
    return x < 0 ? Arithmetic.subtract(0, x) : x;
  }

  public static ScaledLong abs(ScaledLong x) {
    return new ScaledLong(Math.absExact(x.unscaled()), x.scale(), x.ownScale());
  }

  public static double abs(double x) {
    return Math.abs(x);
  }

  @SplFunction(form = "sign(x)", doc = "-1, 0 or 1 as the number is negative, zero or positive.")
  @Example(spl = "sign(-7)", gives = "-1")
  public static int sign(Number x) {
    return x instanceof BigDecimal exact ? exact.signum() : sign(x.doubleValue());
  }

  public static int sign(long x) {
    return Long.signum(x);
  }

  public static int sign(ScaledLong x) {
    return Long.signum(x.unscaled());
  }

  public static int sign(double x) {
    return (int) Math.signum(x);
  }

  @SplFunction(
      form = "round(x, places)",
      doc =
          "A number rounded to some places, by default none, and of the same type. Halves go up, but for a decimal away from zero.")
  @Example(spl = "round(1250,-2)", gives = "1300")
  public static Number round(Number x, @Nullable Integer places) {
    if (x instanceof Double real) {
      return round(real.doubleValue(), places);
    }
    return x instanceof BigDecimal exact
        ? scaled(exact, places, RoundingMode.HALF_UP)
        : typedLike(x, round(x.longValue(), places));
  }

  public static long round(long x, @Nullable Integer places) {
    if (places == null || places >= 0) {
      return x;
    }
    BigInteger rounded = scaled(BigDecimal.valueOf(x), places, halfUp(x < 0)).toBigInteger();
    if (rounded.bitLength() >= Long.SIZE) {
      throw Arithmetic.overflow();
    }
    return rounded.longValue();
  }

  public static ScaledLong round(ScaledLong x, @Nullable Integer places) {
    return scaled(x, places, RoundingMode.HALF_UP);
  }

  public static ScaledLong round(ExactFloat x, @Nullable Integer places) {
    int scale = ScaledLong.checked(places == null ? 0 : places);
    double size = Math.abs(x.value());
    double shifted = shift(size, scale);
    if (shifted >= ALL_WHOLE) {
      throw new ArithmeticException("too many digits for a float");
    }
    long digits = (long) shifted;
    double fraction = shifted - (double) digits;
    // Shifting may have made a half of what lies just below one.
    boolean half = fraction == 0.5 && Math.fma(size, POWERS_OF_TEN[scale], -shifted) >= 0;
    digits += half || fraction > 0.5 ? 1 : 0;
    return new ScaledLong(x.value() < 0 ? -digits : digits, scale, scale);
  }

  public static double round(double x, @Nullable Integer places) {
    int n = places == null ? 0 : places;
    if (Math.abs((long) n) >= POWERS_OF_TEN.length) {
      return viaDecimal(x, n, halfUp(x < 0));
    }
    double shifted = shift(x, n);
    return Math.abs(shifted) < ALL_WHOLE ? shift((double) Math.round(shifted), -n) : x;
  }

  @SplFunction(
      form = "floor(x, places)",
      doc =
          "A number rounded down to some places, by default none. A decimal stays one; all else gives a float.")
  @Example(spl = "floor(3.149,2)", gives = "3.14")
  public static Number floor(Number x, @Nullable Integer places) {
    return x instanceof BigDecimal exact
        ? scaled(exact, places, RoundingMode.FLOOR)
        : (Number) floor(x.doubleValue(), places);
  }

  public static ScaledLong floor(ScaledLong x, @Nullable Integer places) {
    return scaled(x, places, RoundingMode.FLOOR);
  }

  public static double floor(long x, @Nullable Integer places) {
    return floor((double) x, places);
  }

  public static double floor(double x, @Nullable Integer places) {
    if (places == null || places == 0) {
      return Math.floor(x) + 0.0;
    }
    if (Math.abs((long) places) >= POWERS_OF_TEN.length
        || !(Math.abs(shift(x, places)) < ALL_WHOLE)) {
      return viaDecimal(x, places, RoundingMode.FLOOR);
    }
    // Shifting is inexact (4.35 becomes 434.99999999999994), so the nearest result is tried first.
    double nearest = Math.rint(shift(x, places));
    return shift(shift(nearest, -places) <= x ? nearest : nearest - 1, -places) + 0.0;
  }

  @SplFunction(
      form = "ceil(x, places)",
      doc =
          "A number rounded up to some places, by default none. A decimal stays one; all else gives a float.")
  @Example(spl = "ceil(3.141,2)", gives = "3.15")
  public static Number ceil(Number x, @Nullable Integer places) {
    return x instanceof BigDecimal exact
        ? scaled(exact, places, RoundingMode.CEILING)
        : (Number) ceil(x.doubleValue(), places);
  }

  public static ScaledLong ceil(ScaledLong x, @Nullable Integer places) {
    return scaled(x, places, RoundingMode.CEILING);
  }

  public static double ceil(long x, @Nullable Integer places) {
    return ceil((double) x, places);
  }

  public static double ceil(double x, @Nullable Integer places) {
    return 0.0 - floor(-x, places);
  }

  @SplFunction(
      form = "remainder(x, modulus)",
      doc =
          "x modulo m, from 0 up to m; for a negative m, x modulo -2m, from m up to -m. An integer for integers, else a float.")
  @Example(spl = "remainder(-7,3)", gives = "2")
  public static Number remainder(Number x, Number modulus) {
    return Values.isInteger(x) && Values.isInteger(modulus)
        ? typedLike(x, remainder(x.longValue(), modulus.longValue()))
        : (Number) remainder(x.doubleValue(), modulus.doubleValue());
  }

  public static long remainder(long x, long modulus) {
    long period = modulus < 0 ? Arithmetic.multiply(modulus, -2) : modulus;
    long rest = Arithmetic.remainder(x, period);
    rest += rest < 0 ? period : 0;
    return modulus < 0 && rest >= -modulus ? rest - period : rest;
  }

  public static double remainder(double x, double modulus) {
    double period = modulus < 0 ? -2 * modulus : modulus;
    double rest = x % period;
    rest += rest < 0 ? period : 0;
    return rest >= Math.abs(modulus) ? rest - period : rest;
  }

  /** An int stays one if the result fits. */
  private static Number typedLike(Number model, long result) {
    return model instanceof Integer ? Values.narrow(result) : (Number) result;
  }

  private static double shift(double x, int places) {
    return places >= 0 ? x * POWERS_OF_TEN[places] : x / POWERS_OF_TEN[-places];
  }

  /** Halves towards positive infinity. */
  private static RoundingMode halfUp(boolean negative) {
    return negative ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP;
  }

  private static double viaDecimal(double x, int places, RoundingMode mode) {
    return Double.isFinite(x) ? scaled(BigDecimal.valueOf(x), places, mode).doubleValue() : x;
  }

  /** The mode is floor, ceiling or half up. */
  private static ScaledLong scaled(ScaledLong x, @Nullable Integer places, RoundingMode mode) {
    int scale = ScaledLong.checked(places == null ? 0 : places);
    long digits = x.unscaled();
    if (scale >= x.scale()) {
      digits = Math.multiplyExact(digits, Decimals.power(scale - x.scale()));
    } else {
      long unit = Decimals.power(x.scale() - scale);
      digits = Math.addExact(digits, nudge(digits < 0, unit, mode)) / unit;
    }
    return new ScaledLong(digits, scale, scale);
  }

  /** What to add to a number so that cutting it to a multiple of the unit rounds it. */
  private static long nudge(boolean negative, long unit, RoundingMode mode) {
    long size =
        mode == RoundingMode.HALF_UP
            ? unit / 2
            : negative == (mode == RoundingMode.FLOOR) ? unit - 1 : 0;
    return negative ? -size : size;
  }

  private static BigDecimal scaled(BigDecimal x, @Nullable Integer places, RoundingMode mode) {
    int scale = places == null ? 0 : places;
    if (Math.abs((long) scale) > MOST_PLACES) {
      throw new SplException(ErrorCode.LIMIT, "rounding takes at most " + MOST_PLACES + " places");
    }
    return x.setScale(scale, mode);
  }
}
