package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;

/** Words as longs that compare as their values do. */
final class Ranks {
  private Ranks() {}

  /** A type that stands for all those whose ranks compare with the column's; else OTHER. */
  static Type family(Column values) {
    Type type = values instanceof WordColumn ? values.type() : Type.OTHER;
    return type.isInteger() ? Type.LONG : type.isTemporal() ? Type.DATETIME : type;
  }

  static long of(long word, boolean isFloat) {
    return isFloat ? flipped(Double.doubleToLongBits(Double.longBitsToDouble(word) + 0.0)) : word;
  }

  static long word(long rank, boolean isFloat) {
    return isFloat ? flipped(rank) : rank;
  }

  private static long flipped(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }
}
