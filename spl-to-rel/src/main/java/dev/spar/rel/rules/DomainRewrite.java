package dev.spar.rel.rules;

import static dev.spar.rel.rules.Decorrelation.as;
import static dev.spar.rel.rules.Decorrelation.builderFor;
import static dev.spar.rel.rules.Decorrelation.orOfNothing;
import static dev.spar.rel.rules.Decorrelation.widthOf;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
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
 * Rewrites each node of a correlated query to give its rows for every value of the domain, with the
 * domain's columns after its own.
 *
 * @param read the outer columns that make the domain
 */
record DomainRewrite(Decorrelation query, RelNode outer, List<Integer> read, RexBuilder rex) {

  private RelNode domain() {
    RelBuilder builder = builderFor(outer).push(outer);
    return builder.aggregate(builder.groupKey(ImmutableBitSet.of(read))).build();
  }

  RelNode forEach(RelNode rel) {
    RelBuilder builder = builderFor(rel);
    if (query.readIn(rel).isEmpty()) {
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
    @Nullable RexNode[] keys = new RexNode[read.size()];
    List<RexNode> terms = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    for (int term = 0; term < terms.size(); term++) {
      List<RexNode> sides =
          terms.get(term).isA(SqlKind.EQUALS)
              ? ((RexCall) terms.get(term)).getOperands()
              : List.of();
      for (int side = 0; side < sides.size(); side++) {
        RexNode own = sides.get(1 - side);
        int key =
            sides.get(side) instanceof RexFieldAccess access && query.isOuter(access)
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
    if (found.size() < read.size() || !query.readIn(filter.getInput()).isEmpty()) {
      return null;
    }
    RelBuilder builder =
        builderFor(filter)
            .push(filter.getInput())
            .filter(terms.stream().map(term -> local(term, found)).toList());
    List<RexNode> domain =
        IntStream.range(0, read.size())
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
            return query.isOuter(access)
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
        IntStream.range(0, read.size()).mapToObj(key -> rex.makeFieldAccess(row, key)).toList();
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
                    domain,
                    items,
                    List.of(),
                    id,
                    ImmutableBitSet.range(read.size()),
                    JoinRelType.INNER))
            .fields();
    return finish(
        rel, builder, fields.subList(read.size(), fields.size()), fields.subList(0, read.size()));
  }

  private RelNode join(Join join, RelBuilder builder) {
    JoinRelType type = join.getJoinType();
    boolean onRight = type.generatesNullsOnLeft() || !query.readIn(join.getRight()).isEmpty();
    boolean onLeft =
        type.generatesNullsOnRight()
            || !type.projectsRight()
            || !onRight
            || !query.readIn(join.getLeft()).isEmpty();
    int left = widthOf(join.getLeft());
    int right = widthOf(join.getRight());
    int gap = onLeft ? read.size() : 0;
    builder
        .push(onLeft ? forEach(join.getLeft()) : join.getLeft())
        .push(onRight ? forEach(join.getRight()) : join.getRight());
    List<RexNode> terms = new ArrayList<>();
    List<RexNode> keys = new ArrayList<>();
    for (int i = 0; i < read.size(); i++) {
      keys.add(onLeft ? builder.field(2, 0, left + i) : builder.field(2, 1, right + i));
      if (onLeft && onRight) {
        terms.add(query.same(keys.get(i), builder.field(2, 1, right + i)));
      }
    }
    terms.add(local(RexUtil.shift(join.getCondition(), left, gap), keys));
    List<RexNode> fields = builder.join(type, terms).fields();
    for (int i = 0; i < read.size(); i++) {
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
          Stream.concat(
                  fields.stream().limit(groups), fields.stream().skip(groups + (long) read.size()))
              .toList(),
          fields.subList(groups, groups + read.size()));
    }
    // With no keys of its own, it has a row even for the outer values that found none.
    RelNode found = builder.build();
    builder.push(domain()).push(found);
    List<RexNode> fields =
        builder
            .join(
                JoinRelType.LEFT,
                IntStream.range(0, read.size())
                    .mapToObj(i -> query.same(builder.field(2, 0, i), builder.field(2, 1, i)))
                    .toList())
            .fields();
    return finish(
        aggregate,
        builder,
        orOfNothing(aggregate, fields.subList(2 * read.size(), fields.size()), builder),
        fields.subList(0, read.size()));
  }

  /** Does the aggregate on the builder's top, for each value of the domain. */
  RelBuilder grouped(LogicalAggregate aggregate, RelBuilder builder) {
    int width = widthOf(aggregate.getInput());
    return builder.aggregate(
        builder.groupKey(
            aggregate.getGroupSet().union(ImmutableBitSet.range(width, width + read.size()))),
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
