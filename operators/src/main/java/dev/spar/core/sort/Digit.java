package dev.spar.core.sort;

import dev.spar.core.data.Column;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/**
 * A part of a sort key as a signed word for each row, whose order is the order wanted. Rows that
 * tie go on to the digit's next word, if it has one, and then to the next digit.
 */
interface Digit {
  /** Sets {@code words[i]} for {@code rows[i]}, over a range. */
  void load(int[] rows, int from, int to, int depth, long[] words);

  /** Whether rows that share this word may still differ at the next depth. */
  default boolean continues(long word) {
    return false;
  }

  /** Whether {@link #load} ranks the range as a whole, rearranging its rows into order. */
  default boolean ranksRange() {
    return false;
  }

  /** A word that orders as the float does: the two zeros are equal, and NaN is greatest. */
  static long ofFloat(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }

  /** One whose word for a row is cheap to look up. */
  interface Plain extends Digit {
    long word(int row);
  }

  /** In this and the others, {@code flip} is -1 to descend and 0 to ascend. */
  record Integers(long[] values, long flip) implements Plain {
    @Override
    public long word(int row) {
      return values[row] ^ flip;
    }

    @Override
    public void load(int[] rows, int from, int to, int depth, long[] words) {
      for (int i = from; i < to; i++) {
        words[i] = word(rows[i]);
      }
    }
  }

  record Floats(long[] bits, long flip) implements Digit {
    @Override
    public void load(int[] rows, int from, int to, int depth, long[] words) {
      for (int i = from; i < to; i++) {
        words[i] = ofFloat(Double.longBitsToDouble(bits[rows[i]])) ^ flip;
      }
    }
  }

  /** Parts the nulls from the rest. */
  record Nulls(Column values, boolean last) implements Digit {
    @Override
    public void load(int[] rows, int from, int to, int depth, long[] words) {
      for (int i = from; i < to; i++) {
        words[i] = values.isNull(rows[i]) == last ? 1 : 0;
      }
    }
  }

  /** Codes whose pool has been ranked; {@code ranks} starts with that of null. */
  record Ranked(int[] codes, int[] ranks) implements Plain {
    @Override
    public long word(int row) {
      return ranks[codes[row] + 1];
    }

    @Override
    public void load(int[] rows, int from, int to, int depth, long[] words) {
      for (int i = from; i < to; i++) {
        words[i] = word(rows[i]);
      }
    }
  }

  /** Any values at all. Only rows that tie so far are compared, so only they must be comparable. */
  record Compared(IntBinaryOperator order) implements Digit {
    @Override
    public void load(int[] rows, int from, int to, int depth, long[] words) {
      int[] range = Arrays.copyOfRange(rows, from, to);
      mergeSort(range.clone(), range, 0, range.length);
      System.arraycopy(range, 0, rows, from, range.length);
      words[from] = 0;
      for (int i = from + 1; i < to; i++) {
        words[i] = words[i - 1] + (order.applyAsInt(rows[i - 1], rows[i]) == 0 ? 0 : 1);
      }
    }

    /** Both arrays start with the same rows in the range; {@code into} ends with them sorted. */
    private void mergeSort(int[] spare, int[] into, int from, int to) {
      if (to - from < 2) {
        return;
      }
      int middle = (from + to) >>> 1;
      mergeSort(into, spare, from, middle);
      mergeSort(into, spare, middle, to);
      int left = from;
      int right = middle;
      for (int i = from; i < to; i++) {
        boolean takesLeft =
            right == to || (left < middle && order.applyAsInt(spare[left], spare[right]) <= 0);
        into[i] = takesLeft ? spare[left++] : spare[right++];
      }
    }

    @Override
    public boolean ranksRange() {
      return true;
    }
  }
}
