package dev.spar.core.sort;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.key.Codes;
import dev.spar.core.value.Reversed;
import dev.spar.core.value.Values;
import java.text.Collator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@link Values#compare} for values that lie in columns, without boxing them. */
final class Comparisons {
  private Comparisons() {}

  static int compare(
      Column left, int i, Column right, int j, @Nullable Collator collator, boolean matchesCodes) {
    if (left instanceof WordColumn a && right instanceof WordColumn b) {
      Type first = a.typeAt(i);
      Type second = b.typeAt(j);
      if (first == second || (first.isInteger() && second.isInteger())) {
        long x = a.words()[i];
        long y = b.words()[j];
        return first == Type.FLOAT
            ? Values.compare(Double.longBitsToDouble(x), Double.longBitsToDouble(y))
            : Long.compare(x, y);
      }
    } else if (left instanceof LogicalColumn a && a.comparesWith(right)) {
      return compare(a.physical(), i, ((LogicalColumn) right).physical(), j, null, false);
    } else if (collator == null
        && left instanceof CodedColumn a
        && right instanceof CodedColumn b
        && a.pool() instanceof Strings first
        && b.pool() instanceof Strings second) {
      return compare(first, a.code(i), second, b.code(j));
    }
    if (matchesCodes) {
      return Codes.compare(left.get(i), right.get(j));
    }
    return collator == null
        ? Values.compare(left.get(i), right.get(j))
        : collate(left.get(i), right.get(j), collator);
  }

  private static int compare(Strings left, int i, Strings right, int j) {
    if (i < 0 || j < 0) {
      return Boolean.compare(i >= 0, j >= 0);
    }
    if (i == j && left == right) {
      return 0;
    }
    int a = left.start(i);
    int b = right.start(j);
    int at = Arrays.mismatch(left.bytes(), a, left.end(i), right.bytes(), b, right.end(j));
    if (at < 0 || a + at == left.end(i) || b + at == right.end(j)) {
      return Integer.compare(left.end(i) - a, right.end(j) - b);
    }
    return inUtf16Order(left.bytes()[a + at]) - inUtf16Order(right.bytes()[b + at]);
  }

  /**
   * UTF-16 puts U+E000 to U+FFFF after the supplementary characters, so their lead bytes move up.
   */
  static int inUtf16Order(byte utf8) {
    int value = utf8 & 0xFF;
    return (value & 0xFE) == 0xEE ? value + 0x10 : value;
  }

  private static int collate(@Nullable Object a, @Nullable Object b, Collator collator) {
    if (a instanceof String x && b instanceof String y) {
      return collator.compare(x, y);
    }
    if (a instanceof Reversed x && b instanceof Reversed y) {
      return collate(y.value(), x.value(), collator);
    }
    if (a instanceof Seq x && b instanceof Seq y) {
      for (int i = 0; i < Math.min(x.size(), y.size()); i++) {
        int order = collate(x.get(i), y.get(i), collator);
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(x.size(), y.size());
    }
    return Values.compare(a, b);
  }
}
