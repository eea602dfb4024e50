package dev.spar.rel.resolve;

import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Prefix;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.MemberCall;
import dev.spar.core.loop.MemberExpr;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.SplOperator;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.liveness.ExprAnalysis;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Turns loop expressions into row expressions: a name becomes a column or a parameter. */
final class ExprResolver {
  /** The built-in functions whose estimates are those of a SQL operator. */
  private static final Map<String, SqlKind> TESTS =
      Map.of("like", SqlKind.LIKE, "between", SqlKind.BETWEEN, "contain", SqlKind.IN);

  private final RexBuilder rex;
  private final ScriptRel input;
  private final Shape shape;
  private final boolean variablesAreFixed;

  ExprResolver(ScriptRel input, boolean variablesAreFixed) {
    this.rex = input.getCluster().getRexBuilder();
    this.input = input;
    this.shape = Shape.of(input.fields());
    this.variablesAreFixed = variablesAreFixed;
  }

  List<RexNode> resolve(List<MemberExpr> values) {
    return values.stream().map(value -> resolve(value.expr(), value)).toList();
  }

  /** The terms of a condition that must all hold. */
  List<RexNode> terms(MemberExpr condition) {
    return ExprAnalysis.conjuncts(condition.expr()).stream()
        .map(term -> resolve(term, condition))
        .toList();
  }

  private RexNode resolve(Expr written, MemberExpr site) {
    Expr expr = written instanceof Hideable hideable ? hideable.meaning(site.caller()) : written;
    int column = expr instanceof LoopValue ? site.with(expr).fieldIn(shape) : -1;
    if (column >= 0) {
      return rex.makeInputRef(input, column);
    } else if (ExprAnalysis.isFixed(expr, site.caller(), variablesAreFixed)) {
      Object value = ExprAnalysis.valueOf(expr, site.caller());
      return call(SplOperator.parameter(expr.toString(), value), Type.of(value), List.of());
    } else if (expr.operands().isEmpty()
        || !expr.loopOperands().isEmpty()
        || expr instanceof Current
        || !expr.traits().isPure()
        || expr.traits().isPositional()) {
      return call(SplOperator.opaque(expr.toString()), Type.OTHER, List.of());
    }
    List<RexNode> operands =
        expr.operands().stream().map(operand -> resolve(operand, site)).toList();
    SplOperator operator = operatorOf(expr);
    return call(
        operator,
        expr instanceof Comparison || expr instanceof Logic ? Type.BOOL : Type.OTHER,
        operands);
  }

  private static SplOperator operatorOf(Expr expr) {
    if (expr instanceof Comparison comparison) {
      return SplOperator.function(comparison.kind().symbol(), SqlTypes.kindOf(comparison.kind()));
    } else if (expr instanceof Logic logic) {
      return logic.isConjunction()
          ? SplOperator.function("&&", SqlKind.AND)
          : SplOperator.function("||", SqlKind.OR);
    } else if (expr instanceof Prefix prefix && prefix.kind() == Prefix.Kind.NOT) {
      return SplOperator.function("!", SqlKind.NOT);
    } else if (expr instanceof Dot dot && !dot.field().isNumbered()) {
      return SplOperator.field(dot.field().name());
    }
    String name =
        expr instanceof FunctionCall call
            ? call.invocation().name()
            : expr instanceof MemberCall call ? call.forms().get(0).name() : "";
    return SplOperator.function(expr.toString(), TESTS.getOrDefault(name, SqlKind.OTHER_FUNCTION));
  }

  private RexNode call(SplOperator operator, Type type, List<RexNode> operands) {
    return rex.makeCall(SqlTypes.ofScript(type, rex.getTypeFactory()), operator, operands);
  }
}
