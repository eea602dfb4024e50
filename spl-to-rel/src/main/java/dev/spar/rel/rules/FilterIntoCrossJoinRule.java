package dev.spar.rel.rules;

import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Name;
import dev.spar.core.join.CrossJoin;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Select;
import dev.spar.rel.algebra.FilterRel;
import dev.spar.rel.algebra.OpaqueRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.resolve.Resolver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Repeats in an {@code xjoin} the comparisons that a {@code select} on it makes between its
 * operands, or of one with a constant, so that an index can find the pairs. Safe because the {@code
 * select} stays and the pairs keep their order. An equality never fails; any other comparison is
 * moved only if it then meets the same pairs, after the operand's own condition.
 */
final class FilterIntoCrossJoinRule extends ScriptRule<FilterRel, OpaqueRel> {
  /** A field of an operand's member, written {@code name.field}. */
  private record OperandField(int operand, String field) {}

  /** Stands for a constant, which is known before any operand. */
  private static final OperandField CONSTANT = new OperandField(-1, "");

  FilterIntoCrossJoinRule() {
    super(
        FilterIntoCrossJoinRule::new, "FilterIntoCrossJoinRule", FilterRel.class, OpaqueRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(FilterRel top, OpaqueRel input, Resolver resolver) {
    if (!(top.step() instanceof Select select
            && input.written() instanceof Plan.Combine node
            && node.combination() instanceof CrossJoin join)
        || join.keepsUnmatched()
        || !ExprAnalysis.areMovable(join.expressions())
        || !ExprAnalysis.isMovable(select.condition())
        || !resolver.variablesAreFixed()) {
      return null;
    }
    MemberExpr site = select.condition();
    List<String> names = join.operands().stream().map(CrossJoin.Operand::name).toList();
    Map<Integer, List<Expr>> moved = new TreeMap<>();
    boolean leading = names.size() == 2;
    for (Expr term : ExprAnalysis.conjuncts(site.expr())) {
      Comparison test = term instanceof Comparison each ? each : null;
      OperandField left = test == null ? null : operandField(test.left(), site, names, input);
      OperandField right = test == null ? null : operandField(test.right(), site, names, input);
      if (test == null || left == null || right == null || left.operand == right.operand) {
        leading = false;
        continue;
      }
      OperandField later = left.operand > right.operand ? left : right;
      if (test.kind() != Comparison.Kind.EQUAL && !(leading && later.operand == 1)) {
        leading = false;
        continue;
      } else if (termsOf(join.operands().get(later.operand)).stream()
          .anyMatch(known -> known.location().equals(test.location()))) {
        return null; // The rule has been here.
      }
      Expr own = MemberExpr.field(later.field, site.caller()).expr();
      moved
          .computeIfAbsent(later.operand, absent -> termsOf(join.operands().get(absent)))
          .add(
              new Comparison(
                  test.location(),
                  test.kind(),
                  later == left ? own : test.left(),
                  later == left ? test.right() : own));
    }
    List<CrossJoin.Operand> operands = new ArrayList<>(join.operands());
    moved.forEach(
        (operand, terms) -> {
          MemberExpr written = operands.get(operand).condition();
          Context caller = written == null ? site.caller() : written.caller();
          MemberExpr all = new LoopSite(Logic.all(site.expr().location(), terms)).in(caller);
          operands.set(operand, new CrossJoin.Operand(names.get(operand), all));
        });
    return moved.isEmpty()
        ? null
        : top.withInput(
            0, resolver.over(input, node.withCombination(new CrossJoin(operands, false))));
  }

  private static List<Expr> termsOf(CrossJoin.Operand operand) {
    MemberExpr condition = operand.condition();
    return new ArrayList<>(
        condition == null ? List.of() : ExprAnalysis.conjuncts(condition.expr()));
  }

  /** Null unless the operand is known to have the field, and no field hides an operand's name. */
  private static @Nullable OperandField operandField(
      Expr expr, MemberExpr site, List<String> names, ScriptRel join) {
    if (expr instanceof Constant) {
      return CONSTANT;
    }
    String name =
        expr instanceof Dot dot && dot.receiver() instanceof Name
            ? ExprAnalysis.fieldOf(site.with(dot.receiver()), names)
            : null;
    int operand =
        name == null || Set.copyOf(names).size() < names.size() ? -1 : names.indexOf(name);
    List<String> fields = operand < 0 ? List.of() : join.input(operand).fields();
    return expr instanceof Dot dot
            && fields.contains(dot.field().name())
            && Collections.disjoint(fields, names)
        ? new OperandField(operand, dot.field().name())
        : null;
  }
}
