package dev.spar.rel.rules;

import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Source;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import dev.spar.rel.liveness.PlanFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source the ranges outside which the filter on it takes no row. Safe because the filter
 * still runs, every term of a conjunction must hold, and the filter does not count or look at the
 * rows that the source leaves out.
 */
final class FilterToKeyRange implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.FILTER;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (!(top.input() instanceof Plan.Scan scan)
        || scan.source() instanceof SequenceSource
        || setting.narrowed().contains(scan.source())) {
      return null;
    }
    MemberExpr condition = top.step().expressions().get(0);
    Source source = scan.source();
    if (Calls.isMovable(condition)) {
      for (Comparison term : terms(condition.expr())) {
        KeyRange range = rangeOf(term.left(), term.kind(), term.right(), condition, scan, setting);
        range =
            range != null
                ? range
                : rangeOf(
                    term.right(), term.kind().mirrored(), term.left(), condition, scan, setting);
        source = range == null ? source : source.within(range);
      }
    }
    if (source == scan.source()) {
      return null;
    }
    setting.narrowed().add(source);
    return new Plan.Scan(source, scan.location()).then(top.step(), top.location());
  }

  private static List<Comparison> terms(Expr condition) {
    if (condition instanceof Logic logic && logic.isConjunction()) {
      return logic.operands().stream().flatMap(term -> terms(term).stream()).toList();
    }
    return condition instanceof Comparison comparison ? List.of(comparison) : List.of();
  }

  private static @Nullable KeyRange rangeOf(
      Expr key,
      Comparison.Kind kind,
      Expr limit,
      MemberExpr condition,
      Plan scan,
      Setting setting) {
    String field =
        Calls.isFixed(limit, condition.caller(), setting.variablesAreFixed())
            ? Calls.fieldOf(condition.with(key), PlanFields.of(scan))
            : null;
    Object bound = field == null ? null : valueOf(limit, condition.caller());
    if (field == null || bound == null || !Type.of(bound).isScalar()) {
      return null;
    }
    return switch (kind) {
      case EQUAL -> new KeyRange(field, bound, bound);
      case LESS, AT_MOST -> new KeyRange(field, null, bound);
      case GREATER, AT_LEAST -> new KeyRange(field, bound, null);
      case NOT_EQUAL -> null;
    };
  }

  private static @Nullable Object valueOf(Expr limit, Context caller) {
    try {
      return limit.eval(caller);
    } catch (SplException raisedIfARowReachesIt) {
      return null;
    }
  }
}
