package dev.spar.core.value;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import org.jspecify.annotations.Nullable;

/** Pairs off two columns of strings by merging them, if both happen to ascend, as ids do. */
public final class SortedTexts {
  private SortedTexts() {}

  /** The rows of {@code a} that have, or that lack, a partner; null if the columns are not such. */
  public static int @Nullable [] paired(Column a, Column b, boolean wanted) {
    if (!(a instanceof CodedColumn left
        && ascends(left)
        && b instanceof CodedColumn right
        && ascends(right))) {
      return null;
    }
    Ints kept = new Ints();
    int next = 0;
    for (int row = 0; row < left.size(); row++) {
      int order = 1;
      while (order > 0 && next < right.size()) {
        order = compare(left, row, right, next);
        next += order >= 0 ? 1 : 0;
      }
      if ((order == 0) == wanted) {
        kept.add(row);
      }
    }
    return kept.toArray();
  }

  private static boolean ascends(CodedColumn texts) {
    boolean ascends = texts.types() == Type.STRING.bit();
    for (int row = 1; ascends && row < texts.size(); row++) {
      ascends = compare(texts, row - 1, texts, row) <= 0;
    }
    return ascends;
  }

  private static int compare(CodedColumn a, int i, CodedColumn b, int j) {
    return ((Strings) a.pool()).compare(a.code(i), (Strings) b.pool(), b.code(j));
  }
}
