package dev.spar.core.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Moment;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Chainable;
import dev.spar.core.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Small things that kernels call in their loops. Where one cannot cope, the row evaluator takes
 * over.
 */
public final class Primitives {
  private static final long LARGEST_EXACT = 1L << 53;
  private static final int LARGEST_MEMO = 4096;

  private Primitives() {}

  public static boolean less(double a, double b) {
    return Double.isNaN(b) ? !Double.isNaN(a) : a < b;
  }

  public static boolean equal(double a, double b) {
    return a == b || (Double.isNaN(a) && Double.isNaN(b));
  }

  public static double exact(long integer) {
    check(integer > -LARGEST_EXACT && integer < LARGEST_EXACT);
    return (double) integer;
  }

  /** A float that may stand for an integer, which must then be exact, and has no negative zero. */
  public static double exact(double value, boolean integral) {
    check(!integral || Math.abs(value) < LARGEST_EXACT);
    return integral ? value + 0.0 : value;
  }

  public static long toInt(long value) {
    check((int) value == value);
    return value;
  }

  public static void check(boolean withinReach) {
    if (!withinReach) {
      throw new Unsupported("a value is beyond the kernel's types");
    }
  }

  /** Fails as an overflow does, so that the site's kernels go on with boxed decimals. */
  public static void checkScaled(boolean withinReach) {
    if (!withinReach) {
      throw new ArithmeticException("a decimal is beyond the kernel's scale");
    }
  }

  public static Moment moment(long instant, ZoneClock clock) {
    long wallClock = clock.wallClock(instant);
    return new Moment(wallClock, clock, wallClock - instant);
  }

  public static long word(@Nullable Object value, Type type) {
    Type actual = Type.of(value);
    check(value == null || actual == type || (actual == Type.INT && type == Type.LONG));
    return type.word(value);
  }

  /** A number or null, as a float that may stand for an integer. */
  public static double real(@Nullable Object number) {
    return number instanceof Double real ? real : exact(Type.of(number).word(number));
  }

  public static Object integer(long value, boolean isInt) {
    return isInt ? (Object) (int) value : (Object) value;
  }

  public static Object number(double value, boolean integral) {
    return integral ? Values.narrow((long) value) : (Object) value;
  }

  /** Not a byte, which Janino cannot put opposite an int constant in a conditional. */
  public static int tag(double value, boolean integral) {
    return (!integral ? Type.FLOAT : (int) value == value ? Type.INT : Type.LONG).tag();
  }

  /** A power of two. */
  public static int memoSize(int rows) {
    return Math.min(LARGEST_MEMO, Integer.highestOneBit(rows));
  }

  /** Bytes that equal those of a pooled string only if the strings are equal. */
  public static byte[] utf8(Object text) {
    byte[] bytes = ((String) text).getBytes(UTF_8);
    return new String(bytes, UTF_8).equals(text) ? bytes : new byte[] {-1};
  }

  public static boolean same(Strings pool, int code, Strings otherPool, int other) {
    return pool == otherPool ? pool.same(code, other) : pool.same(code, otherPool, other);
  }

  /** What a function returned, as the value of its call. */
  public static @Nullable Object value(@Nullable Object result, Context loop) {
    return Chainable.finish(
        Chainable.started(result, loop, Location.NOWHERE), loop, Location.NOWHERE);
  }

  /** One object for equal strings, so that a {@link TextCollector} need not compare them. */
  public static @Nullable Object shared(@Nullable Object text, Map<Object, Object> known) {
    return text == null ? null : known.computeIfAbsent(text, first -> first);
  }

  /** A kernel's output, without tags if they all turned out to be the same. */
  public static WordColumn column(Type type, long[] words, byte[] tags) {
    int differences = 0;
    for (byte tag : tags) {
      differences |= tag ^ type.tag();
    }
    return new WordColumn(type, words, words.length, differences == 0 ? null : tags);
  }
}
