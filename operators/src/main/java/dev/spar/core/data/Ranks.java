package dev.spar.core.data;

/** Words as longs that compare as their values do. */
public final class Ranks {
  private Ranks() {}

  /** A type that stands for all those whose ranks compare with the column's; else OTHER. */
  public static Type family(Column values) {
    return family(values instanceof WordColumn ? values.type() : Type.OTHER);
  }

  public static Type family(Type type) {
    return type.isInteger() ? Type.LONG : type.isTemporal() && type.isWord() ? Type.DATETIME : type;
  }

  public static long of(long word, boolean isFloat) {
    return isFloat ? flipped(Double.doubleToLongBits(Double.longBitsToDouble(word) + 0.0)) : word;
  }

  public static long word(long rank, boolean isFloat) {
    return isFloat ? flipped(rank) : rank;
  }

  /** All ones if the first is lower, else 0; without a branch. */
  public static long below(long rank, long other) {
    long gap = rank - other;
    return (gap ^ ((rank ^ other) & (gap ^ rank))) >> 63;
  }

  private static long flipped(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }
}
