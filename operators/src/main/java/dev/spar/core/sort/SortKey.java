package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Prefix;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Arithmetic;

/**
 * One key of a sort.
 *
 * @param negated whether the script wrote {@code -value}, so that the values must allow that
 */
public record SortKey(MemberExpr value, Direction direction, boolean negated) {
  /** A key {@code -x} becomes x the other way round, so that no reversed values need be made. */
  public static SortKey of(MemberExpr key, boolean descends, boolean nullsLast) {
    return key.expr() instanceof Prefix prefix && prefix.kind() == Prefix.Kind.MINUS
        ? new SortKey(key.with(prefix.operand()), Direction.of(!descends, nullsLast), true)
        : new SortKey(key, Direction.of(descends, nullsLast), false);
  }

  /** Fails as {@code -} would on a value that has no opposite. */
  void check(Column values) {
    boolean doubtful = negated && (!values.type().isScalar() || values.type() == Type.BOOL);
    for (int i = 0; doubtful && i < values.size(); i++) {
      Arithmetic.negate(values.get(i));
    }
  }

  @Override
  public String toString() {
    return value
        + switch (direction) {
          case ASCENDING -> "";
          case ASCENDING_NULLS_LAST -> " nulls last";
          case DESCENDING -> " descending";
          case DESCENDING_NULLS_FIRST -> " descending nulls first";
        };
  }
}
