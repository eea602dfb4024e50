package dev.spar.rel.rules;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.rel.algebra.SqlAggregates;
import java.util.ArrayList;
import java.util.EnumSet;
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
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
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
    if (rel instanceof Filter filter) {
      // What every branch of an or has in common may be the key of a join.
      RexNode condition =
          RexUtil.pullFactors(rel.getCluster().getRexBuilder(), filter.getCondition());
      return RexUtil.SubQueryFinder.containsSubQuery(filter)
          ? fromFilter(filter.getInput(), condition, filter.getVariablesSet())
          : filter.copy(
              filter.getTraitSet(),
              filter.getInput(),
              RexUtil.flatten(rel.getCluster().getRexBuilder(), condition));
    } else if (rel instanceof LogicalProject project
        && RexUtil.SubQueryFinder.containsSubQuery(project)) {
      Subqueries joins = new Subqueries(project.getInput(), project.getVariablesSet());
      List<RexNode> values = project.getProjects().stream().map(joins::replace).toList();
      return LogicalProject.create(
          joins.builder.build(), List.of(), values, project.getRowType(), Set.of());
    } else if (rel instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join)) {
      return fromJoin(join);
    } else if (rel instanceof Correlate lateral
        && !Optimizer.has(lateral.getRight(), Uncollect.class)) {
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
      if (term instanceof RexSubQuery sought
          && sought.isA(EnumSet.of(SqlKind.IN, SqlKind.EXISTS))) {
        joins.search(sought, JoinRelType.SEMI);
      } else if (term.isA(SqlKind.NOT)
          && ((RexCall) term).getOperands().get(0) instanceof RexSubQuery absent
          && absent.isA(SqlKind.EXISTS)) {
        joins.search(absent, JoinRelType.ANTI);
      } else {
        joins.builder.filter(joins.replace(term));
      }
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

  /**
   * Keeps the rows for which a subquery has a row, equal to its operands if it has any; or the
   * others.
   */
  private void search(RexSubQuery subquery, JoinRelType type) {
    List<RexNode> operands = operandsOf(subquery);
    int width = builder.fields().size();
    RelNode rows = remove(subquery.rel);
    Decorrelation inner = new Decorrelation(outer, variables, rows);
    Decorrelation.PulledUp plain = inner.pulledUp(width);
    builder.push(plain != null ? plain.rows() : inner.rows());
    List<RexNode> terms =
        new ArrayList<>(
            plain != null
                ? plain.terms()
                : inner.matching(builder, rows.getRowType().getFieldCount()));
    for (int i = 0; i < operands.size(); i++) {
      terms.add(
          builder.equals(
              operands.get(i), plain != null ? plain.values().get(i) : builder.field(2, 1, i)));
    }
    builder.join(type, terms);
  }

  private RexNode scalar(RexSubQuery subquery) {
    RelNode rows = remove(subquery.rel);
    RelNode below =
        rows instanceof Project project && !project.containsOver() ? project.getInput() : rows;
    if (!(below instanceof LogicalAggregate total)
        || total.getGroupCount() > 0
        || total.getGroupSets().size() > 1) {
      // Only the outer rows decide whether too many rows are an error.
      List<RexNode> parts =
          summary(subquery, List.of(SqlStdOperatorTable.COUNT, SqlStdOperatorTable.ANY_VALUE));
      return builder.call(SqlAggregates.SINGLE, parts.get(1), parts.get(0));
    }
    // It has one row even for outer values that find none, and a left join gives that.
    Decorrelation inner = new Decorrelation(outer, variables, total);
    int first = builder.fields().size() + inner.size();
    builder.push(inner.totals()).join(JoinRelType.LEFT, inner.matching(builder, 0));
    List<RexNode> totals =
        Decorrelation.orOfNothing(
            total, builder.fields().subList(first, builder.fields().size()), builder);
    return rows instanceof Project project
        ? inner.overOuter(project.getProjects().get(0), ref -> totals.get(ref.getIndex()))
        : totals.get(0);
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
      return scalar(subquery);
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
