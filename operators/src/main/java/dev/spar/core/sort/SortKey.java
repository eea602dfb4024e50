package dev.spar.core.sort;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Prefix;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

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

  /** A key written {@code [x,y]} sorts as x and y do, with null as their least value. */
  public List<SortKey> parts() {
    List<MemberExpr> parts = value.keyParts();
    Direction each = direction.descends() ? Direction.DESCENDING : Direction.ASCENDING;
    return parts.size() == 1 || negated
        ? List.of(this)
        : parts.stream().map(part -> new SortKey(part, each, false)).toList();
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
