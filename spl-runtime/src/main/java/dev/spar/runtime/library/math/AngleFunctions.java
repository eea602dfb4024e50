package dev.spar.runtime.library.math;

import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import org.apache.commons.math3.util.FastMath;

/** Circular and hyperbolic functions, in radians. */
public final class AngleFunctions {
  private AngleFunctions() {}

  @SplFunction(form = "pi()", doc = "The number pi.")
  @Example(spl = "pi()", gives = "3.14159265359")
  public static double pi() {
    return Math.PI;
  }

  @SplFunction(form = "pi(times)", doc = "A multiple of pi.")
  @Example(spl = "pi(2)", gives = "6.28318530718")
  public static double pi(double times) {
    return times * Math.PI;
  }

  @SplFunction(form = "sin(x)", doc = "The sine of an angle in radians.")
  @Example(spl = "sin(pi(0.5))", gives = "1.0")
  public static double sin(double x) {
    return Math.sin(x);
  }

  @SplFunction(form = "cos(x)", doc = "The cosine of an angle in radians.")
  @Example(spl = "cos(0)", gives = "1.0")
  public static double cos(double x) {
    return Math.cos(x);
  }

  @SplFunction(form = "tan(x)", doc = "The tangent of an angle in radians.")
  @Example(spl = "tan(pi(0.25))", gives = "1.0")
  public static double tan(double x) {
    return Math.tan(x);
  }

  @SplFunction(form = "asin(x)", doc = "The arc sine, in radians.")
  @Example(spl = "asin(1)", gives = "1.57079632679")
  public static double asin(double x) {
    return Math.asin(x);
  }

  @SplFunction(form = "acos(x)", doc = "The arc cosine, in radians.")
  @Example(spl = "acos(1)", gives = "0.0")
  public static double acos(double x) {
    return Math.acos(x);
  }

  @SplFunction(form = "atan(x)", doc = "The arc tangent, in radians.")
  @Example(spl = "atan(1)", gives = "0.785398163397")
  public static double atan(double x) {
    return Math.atan(x);
  }

  @SplFunction(form = "sinh(x)", doc = "The hyperbolic sine.")
  @Example(spl = "sinh(1)", gives = "1.17520119364")
  public static double sinh(double x) {
    return Math.sinh(x);
  }

  @SplFunction(form = "cosh(x)", doc = "The hyperbolic cosine.")
  @Example(spl = "cosh(1)", gives = "1.54308063482")
  public static double cosh(double x) {
    return Math.cosh(x);
  }

  @SplFunction(form = "tanh(x)", doc = "The hyperbolic tangent.")
  @Example(spl = "tanh(0.5)", gives = "0.46211715726")
  public static double tanh(double x) {
    return Math.tanh(x);
  }

  @SplFunction(form = "asinh(x)", doc = "The inverse hyperbolic sine.")
  @Example(spl = "asinh(1)", gives = "0.88137358702")
  public static double asinh(double x) {
    return FastMath.asinh(x);
  }

  @SplFunction(form = "acosh(x)", doc = "The inverse hyperbolic cosine.")
  @Example(spl = "acosh(2)", gives = "1.31695789692")
  public static double acosh(double x) {
    return FastMath.acosh(x);
  }

  @SplFunction(form = "atanh(x)", doc = "The inverse hyperbolic tangent.")
  @Example(spl = "atanh(0.5)", gives = "0.549306144334")
  public static double atanh(double x) {
    return FastMath.atanh(x);
  }
}
