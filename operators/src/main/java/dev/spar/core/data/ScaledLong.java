package dev.spar.core.data;

/**
 * A decimal as a column holds it. Kernels prefer a function's overload that takes or gives this.
 * One that gives it must choose the {@code scale} without regard to the digits, and throws {@link
 * ArithmeticException} where a long cannot hold its result.
 *
 * @param scale that of the digits
 * @param ownScale the places that the value shows, which are no more than that
 */
public record ScaledLong(long unscaled, int scale, int ownScale) {
  /** The scale, if a scaled long can have it. */
  public static int checked(int scale) {
    if (!Decimals.isScale(scale)) {
      throw new ArithmeticException("no long has this scale");
    }
    return scale;
  }

  /** Without its fraction. */
  public long whole() {
    return unscaled / Decimals.power(scale);
  }
}
