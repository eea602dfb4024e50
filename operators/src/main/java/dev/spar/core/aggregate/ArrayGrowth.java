package dev.spar.core.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lengthens the arrays of accumulators as groups appear. */
final class ArrayGrowth {
  static final long[] NO_LONGS = {};
  static final double[] NO_DOUBLES = {};
  static final byte[] NO_BYTES = {};
  static final @Nullable Object[] NO_OBJECTS = {};

  private ArrayGrowth() {}

  static long[] of(long[] values, int size) {
    return size <= values.length ? values : Arrays.copyOf(values, grown(values.length, size));
  }

  static double[] of(double[] values, int size) {
    return size <= values.length ? values : Arrays.copyOf(values, grown(values.length, size));
  }

  static byte[] of(byte[] values, int size) {
    return size <= values.length ? values : Arrays.copyOf(values, grown(values.length, size));
  }

  static @Nullable Object[] of(@Nullable Object[] values, int size) {
    return size <= values.length ? values : Arrays.copyOf(values, grown(values.length, size));
  }

  private static int grown(int length, int size) {
    return Math.max(size, 2 * length);
  }
}
