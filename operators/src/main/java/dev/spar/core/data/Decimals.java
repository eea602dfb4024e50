package dev.spar.core.data;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Decimals as scaled longs, and the decimal that a float stands for. */
public final class Decimals {
  /** A long has room for any number of this many digits, which is also the greatest scale. */
  public static final int MOST_DIGITS = 18;

  /** No two decimals of up to 15 digits have the same nearest float. */
  private static final long DISTINCT_AS_FLOATS = 1_000_000_000_000_000L;

  private static final int DISTINCT_DIGITS = 15;
  private static final double TOO_CLOSE = 1e-9;
  private static final long LARGEST_EXACT = 1L << 53;
  private static final long[] POWERS = new long[MOST_DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = 10 * POWERS[i - 1];
    }
  }

  private Decimals() {}

  /** Ten to a power from 0 to {@link #MOST_DIGITS}. */
  public static long power(int exponent) {
    return POWERS[exponent];
  }

  public static boolean isScale(int scale) {
    return scale >= 0 && scale <= MOST_DIGITS;
  }

  /** Whether a column can hold it as a scaled long. */
  public static boolean fits(BigDecimal value) {
    return isScale(value.scale()) && value.precision() <= MOST_DIGITS;
  }

  /** The digits of a decimal that {@link #fits}. */
  public static long unscaled(BigDecimal value) {
    return value.scaleByPowerOfTen(value.scale()).longValue();
  }

  /** Whether a long still holds these digits with so many zeros after them. */
  public static boolean canShift(long unscaled, int places) {
    return Math.multiplyHigh(unscaled, POWERS[places]) == (unscaled * POWERS[places]) >> 63;
  }

  /** The nearest float. */
  public static double toDouble(long unscaled, int scale) {
    return unscaled > -LARGEST_EXACT && unscaled < LARGEST_EXACT
        ? (double) unscaled / (double) POWERS[scale]
        : BigDecimal.valueOf(unscaled, scale).doubleValue();
  }

  /** Whether a decimal of these digits is the shortest spelling of its nearest float. */
  public static boolean isShort(long unscaled) {
    return unscaled > -DISTINCT_AS_FLOATS && unscaled < DISTINCT_AS_FLOATS;
  }

  /**
   * The decimal with the fewest digits that reads back as a finite float, with no negative scale.
   * Before Java 19, {@link Double#toString} may give more digits.
   */
  public static BigDecimal shortest(double value) {
    for (int scale = 0; scale <= MOST_DIGITS; scale++) {
      long digits = (long) Math.rint(value * (double) POWERS[scale]);
      if (!isShort(digits)) {
        break;
      } else if ((double) digits / (double) POWERS[scale] == value) {
        return BigDecimal.valueOf(digits, scale);
      }
    }
    BigDecimal near = ofManyDigits(value);
    return near != null ? near : fewestDigits(value);
  }

  /** Without zeros at the end of its fraction. */
  public static BigDecimal trimmed(BigDecimal value) {
    BigDecimal bare = value.stripTrailingZeros();
    return bare.scale() < 0 ? bare.setScale(0) : bare;
  }

  /**
   * The 16 or 17 digits of a float of ordinary size that has no shorter spelling; null for any
   * other float, and where the rounding is too close to call.
   */
  private static @Nullable BigDecimal ofManyDigits(double value) {
    double size = Math.abs(value);
    if (size < 0.1
        || size >= (double) DISTINCT_AS_FLOATS
        || Math.ulp(size) != Math.ulp(Math.nextDown(size))) {
      return null;
    }
    int scale = 0;
    while (size * (double) POWERS[scale] < (double) DISTINCT_AS_FLOATS) {
      scale++;
    }
    for (int last = scale + 1; scale <= last; scale++) {
      double power = (double) POWERS[scale];
      double product = size * power;
      // What the product has beyond its whole part, with what rounding took from it.
      double rest = (product - Math.floor(product)) + Math.fma(size, power, -product);
      double distance = Math.abs(rest - Math.rint(rest));
      double reach = Math.ulp(size) * power / 2;
      if (0.5 - distance < TOO_CLOSE || Math.abs(reach - distance) < TOO_CLOSE) {
        return null;
      } else if (distance < reach) {
        long digits = (long) product + (long) Math.rint(rest);
        return trimmed(BigDecimal.valueOf(value < 0 ? -digits : digits, scale));
      }
    }
    return null;
  }

  private static BigDecimal fewestDigits(double value) {
    BigDecimal exact = new BigDecimal(value);
    for (int digits = Math.abs(value) < Double.MIN_NORMAL ? 1 : DISTINCT_DIGITS; ; digits++) {
      BigDecimal candidate = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      boolean found = candidate.doubleValue() == value;
      if (!found) { // Floats lie twice as far apart above a power of two as below it.
        candidate = exact.round(new MathContext(digits, RoundingMode.UP));
      }
      if (found || candidate.doubleValue() == value) {
        return trimmed(candidate);
      }
    }
  }
}
