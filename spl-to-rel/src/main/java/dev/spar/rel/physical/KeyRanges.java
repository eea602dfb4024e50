package dev.spar.rel.physical;

import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Expr;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.SortKey;
import dev.spar.core.sort.TopN;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.Leaders;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Source;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.JoinKey;
import dev.spar.rel.liveness.PlanFields;
import dev.spar.rel.schema.TypedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells each source the ranges outside which the filters on it take no row, or that only the first
 * rows of a sort are read. Safe because the filters still run, every term of a conjunction must
 * hold, and no filter counts or looks at the rows that the source leaves out.
 */
public final class KeyRanges {
  private KeyRanges() {}

  /**
   * @param variablesAreFixed whether no cell or variable can change while the plan runs
   */
  public static Plan apply(Plan plan, boolean variablesAreFixed) {
    return apply(plan, List.of(), variablesAreFixed);
  }

  private static Plan apply(Plan plan, List<MemberExpr> conditions, boolean variablesAreFixed) {
    if (plan instanceof Plan.Scan scan) {
      return conditions.isEmpty() || scan.source() instanceof SequenceSource
          ? plan
          : narrowed(scan, PlanFields.of(scan), conditions, variablesAreFixed);
    } else if (!conditions.isEmpty()
        && plan instanceof Plan.Apply typing
        && typing.step() instanceof TypedColumns
        && plan.inputs().get(0) instanceof Plan.Scan scan) {
      // Typing leaves alone the values of a field for whose type the source vouches.
      Map<String, FieldStatistics> stored = scan.source().statistics();
      List<String> unchanged =
          PlanFields.of(scan).stream()
              .filter(
                  field -> stored.getOrDefault(field, FieldStatistics.UNKNOWN).type().isScalar())
              .toList();
      return plan.withInputs(List.of(narrowed(scan, unchanged, conditions, variablesAreFixed)));
    }
    Step step = plan instanceof Plan.Apply apply ? apply.step() : null;
    if (step instanceof TopN top && plan.inputs().get(0) instanceof Plan.Scan scan) {
      return plan.withInputs(List.of(leading(scan, top)));
    }
    List<MemberExpr> below = new ArrayList<>();
    if (step != null
        && NodeKind.of(plan) == NodeKind.FILTER
        && ExprAnalysis.areMovable(step.expressions())) {
      below.addAll(step instanceof FirstMatch ? List.of() : conditions);
      if (!(step instanceof Prefilter early)
          || (early.views().isEmpty() && early.sortKeys().isEmpty())) {
        below.addAll(0, step.expressions());
      }
    }
    return plan.withInputs(
        plan.inputs().stream().map(input -> apply(input, below, variablesAreFixed)).toList());
  }

  private static Plan leading(Plan.Scan scan, TopN top) {
    SortKey key = top.keys().keys().get(0);
    String field =
        scan.source().canFilter() && ExprAnalysis.areMovable(top.expressions())
            ? JoinKey.fieldOf(key.value(), scan)
            : null;
    Direction order = key.direction();
    return field == null
        ? scan
        : scan.withSource(
            scan.source()
                .leading(new Leaders(field, order.descends(), order.nullsLast(), top.count())));
  }

  private static Plan narrowed(
      Plan.Scan scan, List<String> fields, List<MemberExpr> conditions, boolean variablesAreFixed) {
    Source source = scan.source();
    for (MemberExpr condition : conditions) {
      for (Expr term : ExprAnalysis.conjuncts(condition.expr())) {
        KeyRange range = null;
        if (term instanceof Comparison test) {
          boolean mirrored =
              ExprAnalysis.isFixed(test.left(), condition.caller(), variablesAreFixed);
          Expr limit = mirrored ? test.left() : test.right();
          String field =
              ExprAnalysis.fieldOf(condition.with(mirrored ? test.right() : test.left()), fields);
          range =
              field != null && ExprAnalysis.isFixed(limit, condition.caller(), variablesAreFixed)
                  ? rangeOf(
                      field,
                      mirrored ? test.kind().mirrored() : test.kind(),
                      ExprAnalysis.valueOf(limit, condition.caller()))
                  : null;
        }
        source = range == null ? source : source.within(range);
      }
    }
    return scan.withSource(source);
  }

  private static @Nullable KeyRange rangeOf(
      String field, Comparison.Kind kind, @Nullable Object bound) {
    if (bound == null || !Type.of(bound).isScalar()) {
      return null;
    }
    return switch (kind) {
      case EQUAL -> new KeyRange(field, bound, bound);
      case LESS, AT_MOST -> new KeyRange(field, null, bound);
      case GREATER, AT_LEAST -> new KeyRange(field, bound, null);
      case NOT_EQUAL -> null;
    };
  }
}
