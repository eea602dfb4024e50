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
    return i == j && left == right ? 0 : left.compare(i, right, j);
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
