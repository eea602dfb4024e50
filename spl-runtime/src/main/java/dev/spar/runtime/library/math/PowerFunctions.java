package dev.spar.runtime.library.math;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import org.jspecify.annotations.Nullable;

/** Powers, roots and logarithms. Outside its domain each gives NaN or an infinity. */
public final class PowerFunctions {
  private PowerFunctions() {}

  @SplFunction(form = "power(x)", doc = "The square, typed as x*x is.")
  @Example(spl = "power(7)", gives = "49")
  public static @Nullable Object power(Number x) {
    return Arithmetic.multiply(x, x);
  }

  public static double power(double x) {
    return x * x;
  }

  @SplFunction(form = "power(x, exponent)", doc = "A number raised to a power, as a float.")
  @Example(spl = "power(2,10)", gives = "1024.0")
  public static double power(double x, double exponent) {
    return Math.pow(x, exponent);
  }

  @SplFunction(form = "sqrt(x)", doc = "The square root.")
  @Example(spl = "sqrt(16)", gives = "4.0")
  public static double sqrt(double x) {
    return Math.sqrt(x);
  }

  @SplFunction(form = "sqrt(x, degree)", doc = "The root of some degree.")
  @Example(spl = "sqrt(8,3)", gives = "2.0")
  public static double sqrt(double x, double degree) {
    return Math.pow(x, 1 / degree);
  }

  @SplFunction(form = "exp(x)", doc = "e raised to a power.")
  @Example(spl = "exp(0)", gives = "1.0")
  public static double exp(double x) {
    return Math.exp(x);
  }

  @SplFunction(form = "ln(x)", doc = "The natural logarithm.")
  @Example(spl = "ln(1)", gives = "0.0")
  public static double ln(double x) {
    return Math.log(x);
  }

  @SplFunction(form = "lg(x, base)", doc = "The logarithm to a base, by default 10.")
  @Example(spl = "lg(8,2)", gives = "3.0")
  public static double lg(@Nullable Double x, @Nullable Double base) {
    if (x == null) {
      throw Misuse.wrongType("lg", "a number", null);
    }
    return base == null || base == 10 ? Math.log10(x) : Math.log(x) / Math.log(base);
  }

  @SplFunction(form = "inf()", doc = "Infinity.")
  @Example(spl = "inf()>1e300", gives = "true")
  public static double inf() {
    return Double.POSITIVE_INFINITY;
  }
}
