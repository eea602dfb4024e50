package dev.spar.runtime.library.math;

import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.RandomSource;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers that are, or look, random. */
public final class ChanceFunctions {
  private ChanceFunctions() {}

  @SplFunction(form = "rand()", doc = "A random float from 0 up to 1.", pure = false)
  @Example(spl = "rand()<1", gives = "true")
  public static double rand(Context context) {
    return RandomSource.of(context.job()).nextDouble();
  }

  @SplFunction(
      form = "rand(limit)",
      doc = "A random integer from 0 up to, but not including, the limit.",
      pure = false)
  @Example(spl = "rand(1)", gives = "0")
  public static int rand(long limit, Context context) {
    if (limit < 1 || limit > Integer.MAX_VALUE) {
      throw Misuse.wrongValue("rand", "a limit from 1 to " + Integer.MAX_VALUE, limit);
    }
    return RandomSource.of(context.job()).nextInt((int) limit);
  }

  @SplFunction(
      form = "rand(seed)",
      doc = "Seeds the script's generator, so that its numbers repeat from run to run. Gives null.",
      when = "s",
      pure = false)
  @Example(spl = "rand@s(7)", gives = "null")
  public static @Nullable Object randSeeded(long seed, Context context) {
    RandomSource.seed(context.job(), seed);
    return null;
  }

  @SplFunction(
      form = "hash(values, ...; buckets)",
      doc = "A number from 1 to the number of buckets, the same for equal values.")
  @Example(spl = "hash(1;10)==hash(1.0;10)", gives = "true")
  public static int hash(List<@Nullable Object> values, int buckets) {
    if (buckets < 1) {
      throw Misuse.wrongValue("hash", "1 or more buckets", buckets);
    }
    long hash = 0;
    for (Object value : values) {
      hash = (hash + Values.hash(value)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (((hash >>> 32) * buckets) >>> 32) + 1;
  }
}
