package dev.spar.runtime.library.math;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.runtime.library.convert.NumberConversions;
import java.util.List;
import org.apache.commons.math3.util.ArithmeticUtils;
import org.jspecify.annotations.Nullable;

/** Products, divisors and the counting of arrangements. */
public final class CountingFunctions {
  private CountingFunctions() {}

  @SplFunction(form = "fact(n)", doc = "The factorial.")
  @Example(spl = "fact(5)", gives = "120")
  public static long fact(long n) {
    return n < 1 ? 1 : permut(n, n);
  }

  @SplFunction(form = "permut(n, k)", doc = "The number of ways to put k of n things in order.")
  @Example(spl = "permut(5,2)", gives = "20")
  public static long permut(long n, long k) {
    if (k < 0 || k > n) {
      return 0;
    }
    long ways = 1;
    for (long i = 0; i < k; i++) {
      ways = Arithmetic.multiply(ways, n - i);
    }
    return ways;
  }

  @SplFunction(form = "combin(n, k)", doc = "The number of ways to choose k of n things.")
  @Example(spl = "combin(40,20)", gives = "137846528820")
  public static long combin(long n, long k) {
    if (k < 0 || k > n) {
      return 0;
    }
    long ways = 1;
    for (long i = 1; i <= Math.min(k, n - k); i++) {
      // Dividing first keeps every step within the result.
      long common = ArithmeticUtils.gcd(ways, i);
      ways = Arithmetic.multiply(ways / common, (n - i + 1) / (i / common));
    }
    return ways;
  }

  @SplFunction(
      form = "gcd(values, ...)",
      doc = "The greatest common divisor of numbers and sequences of them; 0 if any is negative.")
  @Example(spl = "gcd(12,18)", gives = "6")
  public static long gcd(List<@Nullable Object> values) {
    long divisor = 0;
    for (Number number : NumericArguments.spread("gcd", values)) {
      long value = whole(number);
      if (value < 0) {
        return 0;
      }
      divisor = ArithmeticUtils.gcd(divisor, value);
    }
    return divisor;
  }

  @SplFunction(
      form = "lcm(values, ...)",
      doc =
          "The least common multiple of numbers and sequences of them; 0 unless all are positive.")
  @Example(spl = "lcm(4,6)", gives = "12")
  public static long lcm(List<@Nullable Object> values) {
    long multiple = 1;
    for (Number number : NumericArguments.spread("lcm", values)) {
      long value = whole(number);
      if (value <= 0) {
        return 0;
      }
      multiple = Arithmetic.multiply(multiple, value / ArithmeticUtils.gcd(multiple, value));
    }
    return multiple;
  }

  @SplFunction(
      form = "product(values, ...)",
      doc = "The product of numbers and sequences of them, as a float. Nulls are ignored.")
  @Example(spl = "product(2,[3,4])", gives = "24.0")
  public static double product(List<@Nullable Object> values) {
    double product = 1;
    for (Number factor : NumericArguments.spread("product", values)) {
      product *= factor.doubleValue();
    }
    return product;
  }

  private static long whole(Number number) {
    return NumberConversions.truncated("long", number);
  }
}
