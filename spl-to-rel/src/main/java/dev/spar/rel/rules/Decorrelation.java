package dev.spar.rel.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs a correlated query once for all outer rows. Its domain is the distinct values of the outer
 * columns that it reads. This links the query to the outer rows, and {@link DomainRewrite} rewrites
 * its nodes.
 */
final class Decorrelation {
  private final RelNode outer;
  private final Set<CorrelationId> variables;
  private final RelNode inner;
  private final RexBuilder rex;

  /** The outer columns that are read, in ascending order. */
  private final List<Integer> read;

  private final DomainRewrite rewrite;

  Decorrelation(RelNode outer, Set<CorrelationId> variables, RelNode inner) {
    this.outer = outer;
    this.variables = variables;
    this.inner = inner;
    rex = outer.getCluster().getRexBuilder();
    read = readIn(inner).asList();
    rewrite = new DomainRewrite(this, outer, read, rex);
  }

  /** It builds just what it is told to. */
  static RelBuilder builderFor(RelNode rel) {
    return RelFactories.LOGICAL_BUILDER
        .create(rel.getCluster(), null)
        .transform(
            config ->
                config
                    .withSimplify(false)
                    .withBloat(-1)
                    .withAggregateUnique(true)
                    .withPruneInputOfAggregate(false)
                    .withDedupAggregateCalls(false));
  }

  static RexNode as(RelDataType type, RexNode value, RexBuilder rex) {
    return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
  }

  /** How many columns the domain has. */
  int size() {
    return read.size();
  }

  RelNode rows() {
    return read.isEmpty() ? inner : rewrite.forEach(inner);
  }

  /**
   * A query whose only ties to the outer rows have been taken out of it.
   *
   * @param terms those ties, and {@code values} its columns: both over the outer rows and then
   *     these
   */
  record PulledUp(RelNode rows, List<RexNode> terms, List<RexNode> values) {}

  /**
   * Null unless only its last filter and what follows that read the outer rows.
   *
   * @param width how many columns the outer rows have in the join
   */
  @Nullable PulledUp pulledUp(int width) {
    List<Project> projects = new ArrayList<>();
    RelNode rel = inner;
    for (; rel instanceof Project project && !project.containsOver(); rel = project.getInput()) {
      projects.add(0, project);
    }
    if (read.isEmpty() || !(rel instanceof Filter filter) || !readIn(filter.getInput()).isEmpty()) {
      return null;
    }
    Map<Boolean, List<RexNode>> terms =
        RelOptUtil.conjunctions(filter.getCondition()).stream()
            .collect(Collectors.partitioningBy(RexUtil::containsCorrelation));
    RelBuilder builder = builderFor(rel).push(filter.getInput()).filter(terms.get(false));
    List<RexNode> columns = RexUtil.shift(builder.fields(), width);
    List<RexNode> values = columns;
    for (Project project : projects) {
      List<RexNode> below = values;
      values =
          project.getProjects().stream()
              .map(value -> overOuter(value, ref -> below.get(ref.getIndex())))
              .toList();
    }
    return new PulledUp(
        builder.build(),
        Objects.requireNonNull(terms.get(true)).stream()
            .map(term -> overOuter(term, ref -> columns.get(ref.getIndex())))
            .toList(),
        values);
  }

  /** An expression of the query in a node whose first columns are those of the outer rows. */
  RexNode overOuter(RexNode expression, Function<RexInputRef, RexNode> columns) {
    return JoinGraph.replaced(expression, columns)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitFieldAccess(RexFieldAccess access) {
                return isOuter(access)
                    ? rex.makeInputRef(outer, access.getField().getIndex())
                    : super.visitFieldAccess(access);
              }
            });
  }

  /**
   * For a query that is an aggregate: the domain's columns and then its own, where it finds rows.
   */
  RelNode totals() {
    return read.isEmpty()
        ? inner
        : rewrite
            .grouped(
                (LogicalAggregate) inner,
                builderFor(inner).push(rewrite.forEach(inner.getInput(0))))
            .build();
  }

  /** The results of an aggregate without keys, given columns that are null if it found no rows. */
  static List<RexNode> orOfNothing(
      LogicalAggregate aggregate, List<RexNode> columns, RelBuilder builder) {
    List<RexNode> values = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      RexNode value = columns.get(values.size());
      boolean counts =
          call.getAggregation().getKind() == SqlKind.COUNT
              || call.getAggregation().getKind() == SqlKind.SUM0;
      values.add(
          as(
              call.getType(),
              counts
                  ? builder.call(SqlStdOperatorTable.COALESCE, value, builder.literal(0))
                  : value,
              builder.getRexBuilder()));
    }
    return values;
  }

  /** What links the outer rows to the builder's top, whose domain starts at this column. */
  List<RexNode> matching(RelBuilder builder, int first) {
    List<RexNode> terms = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      terms.add(same(builder.field(2, 0, read.get(i)), builder.field(2, 1, first + i)));
    }
    return terms;
  }

  RelNode lateral(JoinRelType type) {
    RelBuilder builder = builderFor(outer).push(outer).push(rows());
    builder.join(type, matching(builder, widthOf(inner)));
    return builder
        .project(
            builder
                .fields()
                .subList(0, widthOf(outer) + (type.projectsRight() ? widthOf(inner) : 0)))
        .build();
  }

  RexNode same(RexNode a, RexNode b) {
    return rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, a, b);
  }

  static int widthOf(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }

  ImmutableBitSet readIn(RelNode rel) {
    ImmutableBitSet.Builder columns = ImmutableBitSet.builder();
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            if (isOuter(access)) {
              columns.set(access.getField().getIndex());
            }
            return super.visitFieldAccess(access);
          }
        });
    rel.getInputs().forEach(input -> columns.addAll(readIn(input)));
    return columns.build();
  }

  boolean isOuter(RexFieldAccess access) {
    return access.getReferenceExpr() instanceof RexCorrelVariable variable
        && variables.contains(variable.id);
  }
}
