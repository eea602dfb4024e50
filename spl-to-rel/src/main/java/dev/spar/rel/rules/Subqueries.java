package dev.spar.rel.rules;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Replaces each subquery by joins that keep the order of the rows it is asked for. Calcite's rules
 * for this are not used: they give wrong answers for some nested and correlated queries.
 */
final class Subqueries {
  private final RelBuilder builder;
  private final RexBuilder rex;

  /** The rows that the subqueries are asked for, and the variables by which they name them. */
  private final RelNode outer;

  private final Set<CorrelationId> variables;

  private Subqueries(RelNode outer, Set<CorrelationId> variables) {
    this.outer = outer;
    this.variables = variables;
    builder = Decorrelation.builderFor(outer).push(outer);
    rex = builder.getRexBuilder();
  }

  /** Innermost first, so a subquery that is taken apart holds no other. */
  static RelNode remove(RelNode original) {
    List<RelNode> inputs = original.getInputs().stream().map(Subqueries::remove).toList();
    RelNode rel =
        inputs.equals(original.getInputs())
            ? original
            : original.copy(original.getTraitSet(), inputs);
    if (rel instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter)) {
      return fromFilter(filter.getInput(), filter.getCondition(), filter.getVariablesSet());
    } else if (rel instanceof LogicalProject project
        && RexUtil.SubQueryFinder.containsSubQuery(project)) {
      Subqueries joins = new Subqueries(project.getInput(), project.getVariablesSet());
      List<RexNode> values = project.getProjects().stream().map(joins::replace).toList();
      return LogicalProject.create(
          joins.builder.build(), List.of(), values, project.getRowType(), Set.of());
    } else if (rel instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join)) {
      return fromJoin(join);
    } else if (rel instanceof Correlate lateral
        && !Rewrites.has(lateral.getRight(), Uncollect.class)) {
      return new Decorrelation(
              lateral.getLeft(), Set.of(lateral.getCorrelationId()), lateral.getRight())
          .lateral(lateral.getJoinType());
    }
    return rel;
  }

  private static RelNode fromFilter(
      RelNode input, RexNode condition, Set<CorrelationId> variables) {
    Map<Boolean, List<RexNode>> terms =
        RelOptUtil.conjunctions(condition).stream()
            .collect(Collectors.partitioningBy(term -> RexUtil.SubQueryFinder.find(term) != null));
    Subqueries joins =
        new Subqueries(
            Decorrelation.builderFor(input).push(input).filter(terms.get(false)).build(),
            variables);
    for (RexNode term : Objects.requireNonNull(terms.get(true))) {
      // Where unknown is as good as false, the search for a match is all that is needed.
      RexNode test =
          term instanceof RexSubQuery in && in.isA(SqlKind.IN)
              ? joins.found(in, joins.operandsOf(in))
              : joins.replace(term);
      joins.builder.filter(test);
    }
    return joins
        .builder
        .project(joins.builder.fields().subList(0, input.getRowType().getFieldCount()))
        .build();
  }

  private static RelNode fromJoin(Join join) {
    RexSubQuery first = Objects.requireNonNull(RexUtil.SubQueryFinder.find(join.getCondition()));
    if (join.getVariablesSet().isEmpty() && join.getJoinType() == JoinRelType.INNER) {
      RelNode pairs =
          join.copy(
              join.getTraitSet(),
              join.getCluster().getRexBuilder().makeLiteral(true),
              join.getLeft(),
              join.getRight(),
              JoinRelType.INNER,
              false);
      return fromFilter(pairs, join.getCondition(), Set.of());
    }
    throw new SplException(
            ErrorCode.UNSUPPORTED,
            "a subquery in the condition of "
                + (RelOptUtil.getVariablesUsed(first.rel).isEmpty()
                    ? "an outer join"
                    : "a join that refers to its rows")
                + " is not supported")
        .hint("Move it into a where clause, of this query or of the joined table.");
  }

  /** The expression over the columns of the joins that this adds. */
  private RexNode replace(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            return Decorrelation.as(subquery.getType(), valueOf(subquery), rex);
          }
        });
  }

  private List<RexNode> operandsOf(RexSubQuery subquery) {
    return subquery.getOperands().stream().map(this::replace).toList();
  }

  private RexNode valueOf(RexSubQuery subquery) {
    List<RexNode> operands = operandsOf(subquery);
    if (subquery.isA(SqlKind.EXISTS)) {
      return isPositive(summary(subquery, List.of(SqlStdOperatorTable.COUNT)).get(0));
    } else if (subquery.isA(SqlKind.SCALAR_QUERY)) {
      return summary(subquery, List.of(SqlStdOperatorTable.SINGLE_VALUE)).get(0);
    } else if (operands.size() != 1) {
      throw new SplException(ErrorCode.UNSUPPORTED, "this kind of subquery is not supported here")
          .hint("Write it with exists or not exists.");
    }
    SqlKind comparison =
        subquery.getOperator() instanceof SqlQuantifyOperator some
            ? some.comparisonKind
            : SqlKind.EQUALS;
    RexNode value = operands.get(0);
    List<RexNode> all =
        summary(
            subquery,
            List.of(
                    SqlStdOperatorTable.COUNT,
                    SqlStdOperatorTable.COUNT,
                    SqlStdOperatorTable.MIN,
                    SqlStdOperatorTable.MAX)
                .subList(0, comparison == SqlKind.EQUALS ? 2 : 4));
    RexNode holds =
        switch (comparison) {
          case EQUALS -> found(subquery, operands);
          case NOT_EQUALS ->
              builder.or(
                  builder.notEquals(value, all.get(2)), builder.notEquals(value, all.get(3)));
          case LESS_THAN, LESS_THAN_OR_EQUAL ->
              builder.call(RexUtil.op(comparison), value, all.get(3));
          default -> builder.call(RexUtil.op(comparison), value, all.get(2));
        };
    RexNode unknown =
        builder.or(
            builder.greaterThan(all.get(0), all.get(1)),
            builder.and(builder.isNull(value), isPositive(all.get(0))));
    return builder.call(
        SqlStdOperatorTable.CASE,
        holds,
        builder.literal(true),
        unknown,
        rex.makeNullLiteral(holds.getType()),
        builder.literal(false));
  }

  private RexNode isPositive(RexNode count) {
    return builder.call(
        SqlStdOperatorTable.IS_TRUE, builder.greaterThan(count, builder.literal(0)));
  }

  /**
   * Joins aggregates of the subquery's first column, except that a leading count is of its rows.
   */
  private List<RexNode> summary(RexSubQuery subquery, List<SqlAggFunction> functions) {
    Decorrelation inner = new Decorrelation(outer, variables, remove(subquery.rel));
    RelBuilder rows = Decorrelation.builderFor(outer).push(inner.rows());
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    for (SqlAggFunction function : functions) {
      calls.add(
          calls.isEmpty() && function.equals(SqlStdOperatorTable.COUNT)
              ? rows.count()
              : rows.aggregateCall(function, rows.field(0)));
    }
    int width = subquery.rel.getRowType().getFieldCount();
    builder.push(
        rows.aggregate(rows.groupKey(ImmutableBitSet.range(width, width + inner.size())), calls)
            .build());
    builder.join(JoinRelType.LEFT, inner.matching(builder, 0));
    return builder
        .fields()
        .subList(builder.fields().size() - calls.size(), builder.fields().size());
  }

  /** Joins the subquery's distinct rows, and tells whether one of them equals the values. */
  private RexNode found(RexSubQuery subquery, List<RexNode> values) {
    Decorrelation inner = new Decorrelation(outer, variables, remove(subquery.rel));
    int before = builder.fields().size();
    builder.push(inner.rows()).distinct();
    List<RexNode> terms = inner.matching(builder, values.size());
    for (int i = 0; i < values.size(); i++) {
      terms.add(builder.equals(values.get(i), builder.field(2, 1, i)));
    }
    return builder.join(JoinRelType.LEFT, terms).isNotNull(builder.field(before));
  }
}
