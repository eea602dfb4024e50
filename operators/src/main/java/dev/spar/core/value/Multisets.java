package dev.spar.core.value;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The operators on sequences as ordered multisets: equal members pair off, earliest first. */
public final class Multisets {
  private Multisets() {}

  /** An operand as a sequence: any other value is one member, and null is none. */
  public static Seq members(@Nullable Object operand) {
    return operand instanceof Seq members
        ? members
        : operand == null ? Seq.empty() : Seq.of(operand);
  }

  public static Seq concat(Seq a, Seq b) {
    return new Seq(Columns.concat(a.column(), b.column()));
  }

  public static Seq union(Seq a, Seq b) {
    return concat(a, difference(b, a));
  }

  public static @Nullable Object intersection(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Seq x && b instanceof Seq y) {
      return paired(x, y, true);
    }
    if (a == null || b == null) {
      return null;
    }
    throw Arithmetic.unfit(a, "^", b).hint("For a power, use power(x,y).");
  }

  public static Seq difference(Seq a, Seq b) {
    return paired(a, b, false);
  }

  public static Seq symmetricDifference(Seq a, Seq b) {
    return concat(difference(a, b), difference(b, a));
  }

  static Seq repeat(Seq members, int times) {
    if (times < 0) {
      throw SplException.badArgument("a sequence cannot be repeated " + times + " times");
    }
    if ((long) members.size() * times > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    Column column = members.column();
    return new Seq(Columns.concat(Collections.nCopies(members.isEmpty() ? 0 : times, column)));
  }

  /** Applies an operator member by member; a right side that is no sequence serves every member. */
  public static @Nullable Object memberwise(
      @Nullable Object a,
      String symbol,
      @Nullable Object b,
      BiFunction<@Nullable Object, @Nullable Object, @Nullable Object> operator) {
    if (!(a instanceof Seq left)) {
      throw Arithmetic.unfit(a, symbol, b);
    }
    if (b instanceof Seq right && right.size() != left.size()) {
      throw SplException.badArgument(
          symbol + " needs equal lengths, not " + left.size() + " and " + right.size());
    }
    ColumnBuilder results = new ColumnBuilder(left.size());
    for (int i = 0; i < left.size(); i++) {
      results.add(operator.apply(left.get(i), b instanceof Seq right ? right.get(i) : b));
    }
    return new Seq(results.build());
  }

  /** The members of {@code a} that have, or that lack, a partner in {@code b}. */
  private static Seq paired(Seq a, Seq b, boolean wanted) {
    Map<ValueKey, int[]> unpaired = new HashMap<>();
    for (Object member : b) {
      unpaired.computeIfAbsent(new ValueKey(member), key -> new int[1])[0]++;
    }
    Ints kept = new Ints();
    for (int i = 0; i < a.size(); i++) {
      int[] left = unpaired.get(new ValueKey(a.get(i)));
      if ((left != null && left[0]-- > 0) == wanted) {
        kept.add(i);
      }
    }
    return a.gather(kept.toArray());
  }
}
