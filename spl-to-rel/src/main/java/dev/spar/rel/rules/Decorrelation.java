package dev.spar.rel.rules;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Runs a correlated query once for all outer rows. Its domain is the distinct values of the outer
 * columns that it reads; each of its nodes is rewritten to give its rows for every one of those,
 * with the domain's columns after its own.
 */
final class Decorrelation {
  private final RelNode outer;
  private final Set<CorrelationId> variables;
  private final RelNode inner;
  private final RexBuilder rex;

  /** The outer columns that are read, in ascending order. */
  private final List<Integer> read;

  Decorrelation(RelNode outer, Set<CorrelationId> variables, RelNode inner) {
    this.outer = outer;
    this.variables = variables;
    this.inner = inner;
    rex = outer.getCluster().getRexBuilder();
    read = readIn(inner).asList();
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
    return read.isEmpty() ? inner : forEach(inner);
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
        : grouped((LogicalAggregate) inner, builderFor(inner).push(forEach(inner.getInput(0))))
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

  private RexNode same(RexNode a, RexNode b) {
    return rex.makeCall(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, a, b);
  }

  private static int widthOf(RelNode rel) {
    return rel.getRowType().getFieldCount();
  }

  private ImmutableBitSet readIn(RelNode rel) {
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

  private boolean isOuter(RexFieldAccess access) {
    return access.getReferenceExpr() instanceof RexCorrelVariable variable
        && variables.contains(variable.id);
  }

  private RelNode domain() {
    RelBuilder builder = builderFor(outer).push(outer);
    return builder.aggregate(builder.groupKey(ImmutableBitSet.of(read))).build();
  }

  private RelNode forEach(RelNode rel) {
    RelBuilder builder = builderFor(rel);
    if (readIn(rel).isEmpty()) {
      return builder
          .push(rel)
          .push(domain())
          .join(JoinRelType.INNER, builder.literal(true))
          .build();
    } else if (rel instanceof Join join) {
      return join(join, builder);
    } else if (rel instanceof Uncollect && rel.getInput(0) instanceof LogicalProject lists) {
      return unnest(rel, lists, builder);
    } else if (rel instanceof SetOp set) {
      return set.copy(set.getTraitSet(), set.getInputs().stream().map(this::forEach).toList());
    }
    RelNode equated = rel instanceof Filter filter ? equated(filter) : null;
    if (equated != null) {
      return equated;
    } else if (rel instanceof SingleRel single) {
      builder.push(forEach(single.getInput()));
      List<RexNode> keys =
          builder.fields().subList(widthOf(single.getInput()), builder.fields().size());
      if (rel instanceof Filter filter) {
        return builder.filter(local(filter.getCondition(), keys)).build();
      } else if (rel instanceof LogicalProject project) {
        return finish(
            rel,
            builder,
            project.getProjects().stream().map(value -> local(value, keys)).toList(),
            keys);
      } else if (rel instanceof LogicalAggregate aggregate
          && (aggregate.getGroupType() == LogicalAggregate.Group.SIMPLE)) {
        return aggregate(aggregate, builder);
      } else if (rel instanceof LogicalSort sort) {
        return limit(sort, builder, keys);
      }
    }
    throw new SplException(
        ErrorCode.UNSUPPORTED,
        "a subquery that refers to outer rows cannot use rollup or recursion");
  }

  /**
   * If a filter equates each outer column with a value of its own, those values serve as the
   * domain, and the outer rows need not be computed twice. Null for any other.
   */
  private @Nullable RelNode equated(Filter filter) {
    @Nullable RexNode[] keys = new RexNode[size()];
    List<RexNode> terms = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    for (int term = 0; term < terms.size(); term++) {
      List<RexNode> sides =
          terms.get(term).isA(SqlKind.EQUALS)
              ? ((RexCall) terms.get(term)).getOperands()
              : List.of();
      for (int side = 0; side < sides.size(); side++) {
        RexNode own = sides.get(1 - side);
        int key =
            sides.get(side) instanceof RexFieldAccess access && isOuter(access)
                ? read.indexOf(access.getField().getIndex())
                : -1;
        if (key >= 0
            && keys[key] == null
            && !RexUtil.containsCorrelation(own)
            && own.getType().getSqlTypeName() == sides.get(side).getType().getSqlTypeName()) {
          keys[key] = own;
          terms.set(term, rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, own));
        }
      }
    }
    List<RexNode> found = Arrays.stream(keys).filter(Objects::nonNull).toList();
    if (found.size() < size() || !readIn(filter.getInput()).isEmpty()) {
      return null;
    }
    RelBuilder builder =
        builderFor(filter)
            .push(filter.getInput())
            .filter(terms.stream().map(term -> local(term, found)).toList());
    List<RexNode> domain =
        IntStream.range(0, size())
            .mapToObj(
                i ->
                    as(
                        rex.getTypeFactory()
                            .createTypeWithNullability(found.get(i).getType(), true),
                        found.get(i),
                        rex))
            .toList();
    return finish(filter, builder, builder.fields(), domain);
  }

  /** The node's own columns in their own types, and then the domain's. */
  private RelNode finish(
      RelNode rel, RelBuilder builder, List<RexNode> values, List<RexNode> keys) {
    List<RexNode> columns = new ArrayList<>();
    for (RexNode value : values) {
      columns.add(as(rel.getRowType().getFieldList().get(columns.size()).getType(), value, rex));
    }
    columns.addAll(keys);
    return builder.project(columns).build();
  }

  /**
   * The expression with the domain's columns for the outer ones, and as partitions of its windows.
   */
  private RexNode local(RexNode expression, List<RexNode> keys) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitFieldAccess(RexFieldAccess access) {
            return isOuter(access)
                ? keys.get(read.indexOf(access.getField().getIndex()))
                : super.visitFieldAccess(access);
          }

          @Override
          public RexWindow visitWindow(RexWindow original) {
            RexWindow window = super.visitWindow(original);
            return rex.makeWindow(
                Stream.concat(window.partitionKeys.stream(), keys.stream()).toList(),
                window.orderKeys,
                window.getLowerBound(),
                window.getUpperBound(),
                window.isRows(),
                window.getExclude());
          }
        });
  }

  /** The items of each row of the domain, whose values the lists are now made from. */
  private RelNode unnest(RelNode rel, LogicalProject lists, RelBuilder builder) {
    RelNode domain = domain();
    CorrelationId id = rel.getCluster().createCorrel();
    RexNode row = rex.makeCorrel(domain.getRowType(), id);
    List<RexNode> keys =
        IntStream.range(0, size()).mapToObj(key -> rex.makeFieldAccess(row, key)).toList();
    RelNode items =
        rel.copy(
            rel.getTraitSet(),
            List.of(
                lists.copy(
                    lists.getTraitSet(),
                    lists.getInput(),
                    lists.getProjects().stream().map(list -> local(list, keys)).toList(),
                    lists.getRowType())));
    List<RexNode> fields =
        builder
            .push(
                LogicalCorrelate.create(
                    domain, items, List.of(), id, ImmutableBitSet.range(size()), JoinRelType.INNER))
            .fields();
    return finish(rel, builder, fields.subList(size(), fields.size()), fields.subList(0, size()));
  }

  private RelNode join(Join join, RelBuilder builder) {
    JoinRelType type = join.getJoinType();
    boolean onRight = type.generatesNullsOnLeft() || !readIn(join.getRight()).isEmpty();
    boolean onLeft =
        type.generatesNullsOnRight()
            || !type.projectsRight()
            || !onRight
            || !readIn(join.getLeft()).isEmpty();
    int left = widthOf(join.getLeft());
    int right = widthOf(join.getRight());
    int gap = onLeft ? size() : 0;
    builder
        .push(onLeft ? forEach(join.getLeft()) : join.getLeft())
        .push(onRight ? forEach(join.getRight()) : join.getRight());
    List<RexNode> terms = new ArrayList<>();
    List<RexNode> keys = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      keys.add(onLeft ? builder.field(2, 0, left + i) : builder.field(2, 1, right + i));
      if (onLeft && onRight) {
        terms.add(same(keys.get(i), builder.field(2, 1, right + i)));
      }
    }
    terms.add(local(RexUtil.shift(join.getCondition(), left, gap), keys));
    List<RexNode> fields = builder.join(type, terms).fields();
    for (int i = 0; i < size(); i++) {
      RexNode key =
          fields.get(type.generatesNullsOnLeft() || !onLeft ? left + gap + right + i : left + i);
      keys.set(
          i,
          type == JoinRelType.FULL
              ? builder.call(SqlStdOperatorTable.COALESCE, fields.get(left + i), key)
              : key);
    }
    return finish(
        join,
        builder,
        Stream.concat(
                fields.stream().limit(left),
                fields.stream().skip(left + (long) gap).limit(type.projectsRight() ? right : 0))
            .toList(),
        keys);
  }

  private RelNode aggregate(LogicalAggregate aggregate, RelBuilder builder) {
    int groups = aggregate.getGroupCount();
    grouped(aggregate, builder);
    if (groups > 0) {
      List<RexNode> fields = builder.fields();
      return finish(
          aggregate,
          builder,
          Stream.concat(fields.stream().limit(groups), fields.stream().skip(groups + (long) size()))
              .toList(),
          fields.subList(groups, groups + size()));
    }
    // With no keys of its own, it has a row even for the outer values that found none.
    RelNode found = builder.build();
    builder.push(domain()).push(found);
    List<RexNode> fields =
        builder
            .join(
                JoinRelType.LEFT,
                IntStream.range(0, size())
                    .mapToObj(i -> same(builder.field(2, 0, i), builder.field(2, 1, i)))
                    .toList())
            .fields();
    return finish(
        aggregate,
        builder,
        orOfNothing(aggregate, fields.subList(2 * size(), fields.size()), builder),
        fields.subList(0, size()));
  }

  /** Does the aggregate on the builder's top, for each value of the domain. */
  private RelBuilder grouped(LogicalAggregate aggregate, RelBuilder builder) {
    int width = widthOf(aggregate.getInput());
    return builder.aggregate(
        builder.groupKey(
            aggregate.getGroupSet().union(ImmutableBitSet.range(width, width + size()))),
        aggregate.getAggCallList().stream().map(builder::aggregateCall).toList());
  }

  private RelNode limit(LogicalSort sort, RelBuilder builder, List<RexNode> keys) {
    if (sort.offset == null && sort.fetch == null) {
      return builder.build();
    }
    int width = builder.fields().size();
    RexNode number =
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .partitionBy(keys)
            .orderBy(builder.fields(sort.getCollation()))
            .rowsUnbounded()
            .toRex();
    builder.projectPlus(number);
    RexNode position =
        sort.offset == null
            ? builder.field(width)
            : builder.call(SqlStdOperatorTable.MINUS, builder.field(width), sort.offset);
    return builder
        .filter(
            builder.greaterThan(position, builder.literal(0)),
            sort.fetch == null
                ? builder.literal(true)
                : builder.lessThanOrEqual(position, sort.fetch))
        .project(builder.fields().subList(0, width))
        .build();
  }
}
