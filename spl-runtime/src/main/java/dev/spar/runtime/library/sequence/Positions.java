package dev.spar.runtime.library.sequence;

import dev.spar.core.data.Seq;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Conversion;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Turns the positions that scripts write into indexes, and indexes into results. */
public final class Positions {
  private Positions() {}

  /** A position or a count; an error for anything but a number. */
  public static int number(@Nullable Object value) {
    if (value instanceof Number number) {
      return Conversion.toInt(number.longValue());
    }
    throw SplException.typeMismatch("a position must be a number, not " + Values.describe(value));
  }

  /** The index of a member that must exist; a negative position counts from the end. */
  public static int existing(int position, int size) {
    int index = position < 0 ? size + position : position - 1;
    if (index < 0 || index >= size) {
      throw SplException.outOfRange(position, size);
    }
    return index;
  }

  /** The index at which to write, perhaps beyond the end; 0 is just past the last member. */
  public static int target(int position, int size) {
    return position == 0 ? size : position > 0 ? position - 1 : existing(position, size);
  }

  /** The positions of these indexes. */
  static Seq of(int[] indexes) {
    return new Seq(WordColumn.ofInts(indexes, 1));
  }
}
