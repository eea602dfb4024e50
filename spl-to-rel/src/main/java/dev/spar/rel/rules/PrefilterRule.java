package dev.spar.rel.rules;

import dev.spar.core.expr.Expr;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Select;
import dev.spar.rel.algebra.FilterRel;
import dev.spar.rel.algebra.JoinRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.SortRel;
import dev.spar.rel.algebra.SplOperator;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.resolve.Resolver;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Tests each term of a {@code select} as early as it can: before sorts, copies and joins, and in
 * the dimension that it reads. Safe because the {@code select} stays, the early test drops only
 * members whose rows it would drop, and a failure there keeps the member.
 */
final class PrefilterRule extends ScriptRule<FilterRel, ScriptRel> {
  /**
   * A term on its way down.
   *
   * @param resolved over the columns of the node that it has reached
   * @param views and {@code sortKeys}, as in {@link Prefilter}
   */
  private record Term(
      MemberExpr written,
      RexNode resolved,
      List<Map<String, String>> views,
      List<MemberExpr> sortKeys) {}

  PrefilterRule() {
    super(PrefilterRule::new, "PrefilterRule", FilterRel.class, ScriptRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(FilterRel top, ScriptRel input, Resolver resolver) {
    if (top.isSettled()
        || !(top.step() instanceof Select select)
        || !ExprAnalysis.isMovable(select.condition())) {
      return null;
    }
    List<Expr> terms = ExprAnalysis.conjuncts(select.condition().expr());
    List<RexNode> staying = new ArrayList<>();
    ScriptRel filtered = input;
    for (int i = 0; i < terms.size(); i++) {
      MemberExpr written = select.condition().with(terms.get(i));
      RexNode resolved = top.expressions(0).get(i);
      // A cursor reads ahead, and a variable may change between the two tests.
      boolean steady =
          resolver.variablesAreFixed()
              || !ExprAnalysis.any(
                  terms.get(i), part -> ExprAnalysis.isVariable(part, written.caller()));
      ScriptRel below =
          steady
              ? past(
                  filtered,
                  new Term(written, resolved, List.of(), List.of()),
                  top,
                  top.seesEmptiness())
              : null;
      if (below == null) {
        staying.add(resolved);
      } else {
        filtered = below;
      }
    }
    return filtered == input ? null : top.settledOn(filtered, staying);
  }

  /** The node with the term tested somewhere below it; null if that is unsafe or spares no work. */
  private static @Nullable ScriptRel past(
      ScriptRel node, Term term, FilterRel select, boolean seesEmptiness) {
    int input = node.keepsMembers() ? 0 : inputOf(node, term.resolved);
    if (input < 0 || !term.sortKeys.isEmpty() || !node.letsFilterPass(input, seesEmptiness)) {
      return null;
    }
    Term lower = node.keepsMembers() ? withSortKeys(term, node) : overInput(term, node, input);
    if (lower == null) {
      return null;
    }
    ScriptRel below = node.input(input);
    // A join takes null for an empty input.
    ScriptRel deeper =
        past(below, lower, select, seesEmptiness && input == 0 && !(node instanceof JoinRel));
    if (deeper == null && node instanceof FilterRel) {
      return null;
    }
    return node.withInput(input, deeper != null ? deeper : tested(below, lower, select));
  }

  private static ScriptRel tested(ScriptRel input, Term term, FilterRel select) {
    Plan plan =
        input
            .toPlan()
            .then(new Prefilter(term.written, term.views, term.sortKeys), select.location());
    return new FilterRel(
        new ScriptRel.Parts(
            input.getCluster(),
            plan,
            List.of(input),
            List.of(List.of(term.resolved)),
            input.getRowType()),
        false,
        true);
  }

  private static @Nullable Term withSortKeys(Term term, ScriptRel node) {
    List<MemberExpr> untyped = new ArrayList<>();
    for (int i = 0; node instanceof SortRel && i < node.expressions(0).size(); i++) {
      if (node.expressions(0).get(i).getType().getSqlTypeName() == SqlTypeName.ANY) {
        untyped.add(node.written().expressions().get(i));
      }
    }
    return node.fields().equals(node.input().fields())
        ? new Term(term.written, term.resolved, term.views, untyped)
        : null;
  }

  /** The one input from which all the columns of a term come, or -1. */
  private static int inputOf(ScriptRel node, RexNode term) {
    Set<Integer> inputs = new HashSet<>();
    for (int column : RelOptUtil.InputFinder.bits(term)) {
      ScriptRel.Origin origin = node.origin(column);
      inputs.add(origin == null ? -1 : origin.input());
    }
    return inputs.size() == 1 && SplOperator.isResolved(term) ? inputs.iterator().next() : -1;
  }

  /** Null if it needs a member whole, or a field that the input is not known to have. */
  private static @Nullable Term overInput(Term term, ScriptRel node, int number) {
    Map<String, String> view = new LinkedHashMap<>();
    for (int column : RelOptUtil.InputFinder.bits(term.resolved)) {
      int source = Objects.requireNonNull(node.origin(column)).column();
      view.put(
          node.fields().get(column),
          source < 0 ? Prefilter.MEMBER : node.input(number).fields().get(source));
    }
    List<Map<String, String>> views = new ArrayList<>(term.views);
    if (!view.entrySet().stream().allMatch(name -> name.getKey().equals(name.getValue()))) {
      views.add(0, view);
    }
    RexNode resolved = overInput(term.resolved, node, node.input(number));
    return resolved == null ? null : new Term(term.written, resolved, views, List.of());
  }

  private static @Nullable RexNode overInput(RexNode part, ScriptRel node, ScriptRel input) {
    if (part instanceof RexInputRef ref) {
      return column(input, Objects.requireNonNull(node.origin(ref.getIndex())).column());
    }
    RexCall call = (RexCall) part;
    if (SplOperator.meaningOf(call) == SqlKind.FIELD_ACCESS
        && call.getOperands().get(0) instanceof RexInputRef holder
        && Objects.requireNonNull(node.origin(holder.getIndex())).column()
            == ScriptRel.Origin.WHOLE) {
      return column(input, input.fields().indexOf(String.valueOf(SplOperator.detailOf(call))));
    }
    List<RexNode> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      RexNode lower = overInput(operand, node, input);
      if (lower == null) {
        return null;
      }
      operands.add(lower);
    }
    return call.clone(call.getType(), operands);
  }

  private static @Nullable RexNode column(ScriptRel input, int column) {
    return column < 0 ? null : RexInputRef.of(column, input.getRowType());
  }
}
