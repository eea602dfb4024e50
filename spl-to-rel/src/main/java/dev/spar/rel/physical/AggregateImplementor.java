package dev.spar.rel.physical;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.First;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Median;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.aggregate.Variance;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.expr.Coalesce;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Layout;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.OrElse;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.SqlAggregates;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.schema.ColumnUse;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * {@code group by} and {@code distinct} as a {@link Groups} step, whose groups come in key order.
 */
final class AggregateImplementor {
  private static final Set<SqlKind> KNOWN =
      Set.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.SUM0,
          SqlKind.AVG,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.ANY_VALUE,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.LITERAL_AGG,
          SqlKind.SINGLE_VALUE);

  private final Implementor implementor;
  private final LogicalAggregate aggregate;
  private final RexBuilder rex;

  AggregateImplementor(Implementor implementor, LogicalAggregate aggregate) {
    this.implementor = implementor;
    this.aggregate = aggregate;
    rex = implementor.environment.rex;
  }

  static Step groups(List<NamedExpr> keys, List<NamedAggregate> values) {
    Groups groups =
        new Groups(new Grouping(keys, Grouping.Kind.SORTED, false), values, Layout.USUAL);
    return keys.isEmpty() ? groups : new SpillingGroups(groups);
  }

  /** Null if it needs Calcite's operator. */
  @Nullable Relation lower() {
    if (aggregate.getGroupType() != LogicalAggregate.Group.SIMPLE
        || !aggregate.getAggCallList().stream().allMatch(AggregateImplementor::isKnown)) {
      return null;
    }
    ColumnUse[] uses = ColumnUse.all(aggregate.getInput(), ColumnUse.NONE);
    RelOptUtil.getAllFields(aggregate).forEach(field -> ColumnUse.INSPECTED.addTo(uses, field));
    Relation input = implementor.lower(aggregate.getInput(), uses);
    RexTranslator translator = implementor.over(input);
    List<String> names = Implementor.namesOf(aggregate);
    List<NamedExpr> keys = new ArrayList<>();
    for (int key : aggregate.getGroupSet()) {
      keys.add(new NamedExpr(translator.column(key), FieldName.of(names.get(keys.size()))));
    }
    List<NamedAggregate> values = new ArrayList<>();
    List<@Nullable Object> ofNothing = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      FieldName name = FieldName.of(names.get(keys.size() + values.size()));
      values.add(new NamedAggregate(translate(call, translator), name));
      ofNothing.add(
          switch (call.getAggregation().getKind()) {
            case COUNT, SUM0 -> 0;
            case LITERAL_AGG -> SqlTypes.valueOf((RexLiteral) call.rexList.get(0));
            default -> null;
          });
    }
    boolean streams =
        Metadata.ascendsBy(
            aggregate.getInput(),
            aggregate.getGroupSet().asList().stream()
                .map(key -> rex.makeInputRef(aggregate.getInput(), key))
                .toList());
    Plan plan =
        implementor.then(
            input.plan(),
            streams
                ? new Groups(
                    new Grouping(keys, Grouping.Kind.ADJACENT, false), values, Layout.USUAL)
                : groups(keys, values));
    if (keys.isEmpty()) {
      Store row = new Store(Shape.of(names));
      row.append(ofNothing.toArray());
      plan = implementor.then(plan, new OrElse(Seq.table(row)));
    }
    return new Relation(plan, names);
  }

  private static boolean isKnown(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return (KNOWN.contains(kind) || call.getAggregation().equals(SqlAggregates.MEDIAN))
        && call.distinctKeys == null
        && call.getArgList().size() <= 1
        && (!call.isDistinct()
            || kind == SqlKind.COUNT
            || kind == SqlKind.MIN
            || kind == SqlKind.MAX);
  }

  private AggregateExpr translate(AggregateCall call, RexTranslator translator) {
    SqlKind kind = call.getAggregation().getKind();
    RexNode argument =
        !call.getArgList().isEmpty()
            ? rex.makeInputRef(aggregate.getInput(), call.getArgList().get(0))
            : call.rexList.isEmpty() ? rex.makeExactLiteral(BigDecimal.ONE) : call.rexList.get(0);
    if (kind == SqlKind.COUNT && !call.isDistinct() && SqlTypeUtil.isBoolean(argument.getType())) {
      argument =
          rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, argument); // SPL's count passes over false.
    }
    if (call.hasFilter()) {
      argument =
          rex.makeCall(
              SqlStdOperatorTable.CASE,
              rex.makeInputRef(aggregate.getInput(), call.filterArg),
              argument,
              rex.makeNullLiteral(argument.getType()));
    }
    MemberExpr value = translator.argumentOf(kind, argument);
    return switch (kind) {
      case COUNT ->
          bare(call.isDistinct() ? new CountDistinct(value, false, true) : new Count(value));
      case SUM -> bare(new Sum(value));
      case SUM0 ->
          around(
              List.of(new Sum(value)),
              parts ->
                  new Coalesce(
                      Exprs.text("sum(" + value + ")"),
                      List.of(parts.get(0), Exprs.constant(0)),
                      false));
      case OTHER_FUNCTION -> bare(new Median(value, 1, 2));
      case AVG -> bare(new Avg(value));
      case MIN -> bare(new Min(value, false));
      case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP ->
          bare(
              new Variance(
                  value,
                  kind == SqlKind.STDDEV_SAMP || kind == SqlKind.VAR_SAMP,
                  kind == SqlKind.STDDEV_POP || kind == SqlKind.STDDEV_SAMP));
      case SINGLE_VALUE ->
          around(
              List.of(
                  new First(value), new Count(implementor.environment.inLoop(Exprs.constant(1)))),
              parts -> SqlScalars.call("single", "single(" + value + ")", List.of(), parts));
      default -> bare(new Max(value));
    };
  }

  private AggregateExpr bare(Aggregate only) {
    return AggregateExpr.standingFor(
        only, implementor.environment.inLoop(new Constant(Exprs.text(only.toString()), null)));
  }

  private AggregateExpr around(List<Aggregate> parts, Function<List<Expr>, Expr> result) {
    List<String> names = IntStream.range(0, parts.size()).mapToObj(i -> "part " + i).toList();
    return new AggregateExpr(
        implementor.environment.inLoop(result.apply(names.stream().map(Exprs::field).toList())),
        parts,
        names);
  }
}
