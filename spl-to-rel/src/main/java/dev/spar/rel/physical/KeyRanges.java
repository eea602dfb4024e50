package dev.spar.rel.physical;

import com.google.common.collect.Range;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.source.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Finds what a source may skip, given the condition on its rows. */
final class KeyRanges {
  private KeyRanges() {}

  /** The ranges in which columns must lie for a condition to hold. */
  static List<KeyRange> of(RexNode condition, RexTranslator translator) {
    List<KeyRange> ranges = new ArrayList<>();
    for (RexNode term : RelOptUtil.conjunctions(condition)) {
      if (term.isA(SqlKind.SEARCH)
          && ((RexCall) term).getOperands().get(1) instanceof RexLiteral set) {
        Sarg<?> wanted = Objects.requireNonNull(set.getValueAs(Sarg.class));
        if (wanted.nullAs != RexUnknownAs.TRUE && !wanted.rangeSet.isEmpty()) {
          Range<?> span = wanted.rangeSet.span();
          addRange(
              ranges,
              translator.value(RexTranslator.widened(((RexCall) term).getOperands().get(0))),
              span.hasLowerBound() ? translator.valueIn(set, span.lowerEndpoint()) : null,
              span.hasUpperBound() ? translator.valueIn(set, span.upperEndpoint()) : null);
        }
      } else if (RexTranslator.COMPARISONS.containsKey(term.getKind())
          && !term.isA(SqlKind.NOT_EQUALS)) {
        List<Expr> sides = translator.comparands((RexCall) term);
        int fixed = sides.get(0) instanceof Constant ? 0 : 1;
        SqlKind kind = fixed == 0 ? term.getKind().reverse() : term.getKind();
        if (sides.get(fixed) instanceof Constant bound) {
          boolean below = kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
          addRange(
              ranges,
              sides.get(1 - fixed),
              below ? null : bound.value(),
              below || kind == SqlKind.EQUALS ? bound.value() : null);
        }
      }
    }
    return ranges;
  }

  private static void addRange(
      List<KeyRange> ranges, Expr subject, @Nullable Object low, @Nullable Object high) {
    if (subject instanceof Current current
        && current.field() != null
        && (low != null || high != null)) {
      ranges.add(new KeyRange(current.field().name(), low, high));
    }
  }
}
