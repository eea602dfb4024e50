package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Turns each as-of join into windows and a join by equality, which all spill. The rows of both
 * inputs are put in one order, in which each left row looks back to the time of the last right one.
 */
final class AsofJoins extends RelHomogeneousShuttle {
  @Override
  public RelNode visit(RelNode original) {
    RelNode rel =
        super.visit(original)
            .accept(
                new RexShuttle() {
                  @Override
                  public RexNode visitSubQuery(RexSubQuery subquery) {
                    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
                    return visited.clone(visited.rel.accept(AsofJoins.this));
                  }
                });
    return rel instanceof Join join
            && RexUtil.findOperatorCall(SqlOperators.ASOF, join.getCondition()) != null
        ? expand(join)
        : rel;
  }

  private static RelNode expand(Join join) {
    RelBuilder builder =
        RelFactories.LOGICAL_BUILDER
            .create(join.getCluster(), null)
            .transform(config -> config.withBloat(-1));
    int width = join.getLeft().getRowType().getFieldCount();
    // The keys of each input, and then its time.
    List<RexNode> left = new ArrayList<>();
    List<RexNode> right = new ArrayList<>();
    List<SqlKind> inequalities = new ArrayList<>();
    for (RexNode term : RelOptUtil.conjunctions(join.getCondition())) {
      if (term instanceof RexCall mark && mark.getOperator().equals(SqlOperators.ASOF)) {
        continue;
      } else if (!term.isA(SqlKind.EQUALS) && !term.isA(SqlKind.ORDER_COMPARISON)) {
        throw misfit();
      }
      List<RexNode> sides = ((RexCall) term).getOperands();
      int first = RelOptUtil.InputFinder.bits(sides.get(0)).length() <= width ? 0 : 1;
      if (RelOptUtil.InputFinder.bits(sides.get(first)).length() > width
          || RelOptUtil.InputFinder.bits(sides.get(1 - first)).nextSetBit(0) < width) {
        throw misfit();
      }
      int place = term.isA(SqlKind.EQUALS) ? 0 : left.size();
      left.add(place, sides.get(first));
      right.add(place, RexUtil.shift(sides.get(1 - first), -width));
      if (!term.isA(SqlKind.EQUALS)) {
        inequalities.add(first == 0 ? term.getKind() : term.getKind().reverse());
      }
    }
    if (inequalities.size() != 1 || join.getJoinType().generatesNullsOnLeft()) {
      throw misfit();
    }
    int keys = left.size() - 1;
    pushWithMatchedTime(builder, join, left, right, inequalities.get(0));
    builder.push(join.getRight()).projectPlus(right);
    int rightWidth = join.getRight().getRowType().getFieldCount();
    builder.projectPlus(
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .partitionBy(builder.fields().subList(rightWidth, rightWidth + keys + 1))
            .rowsUnbounded()
            .toRex());
    builder.filter(builder.equals(builder.field(rightWidth + keys + 1), builder.literal(1)));
    List<RexNode> equalities = new ArrayList<>();
    for (int key = 0; key <= keys; key++) {
      equalities.add(
          builder.equals(builder.field(2, 0, width + key), builder.field(2, 1, rightWidth + key)));
    }
    builder.join(join.getJoinType(), equalities);
    List<RexNode> columns = new ArrayList<>(builder.fields().subList(0, width));
    columns.addAll(builder.fields().subList(width + keys + 1, width + keys + 1 + rightWidth));
    return builder.project(columns).convert(join.getRowType(), true).build();
  }

  /** The left rows, then their keys, then the time of the right row that each matches. */
  private static void pushWithMatchedTime(
      RelBuilder builder, Join join, List<RexNode> left, List<RexNode> right, SqlKind inequality) {
    boolean looksBack =
        inequality == SqlKind.GREATER_THAN || inequality == SqlKind.GREATER_THAN_OR_EQUAL;
    boolean strict = inequality == SqlKind.GREATER_THAN || inequality == SqlKind.LESS_THAN;
    int width = join.getLeft().getRowType().getFieldCount();
    int time = width + left.size() - 1;
    builder.push(join.getLeft()).projectPlus(left).projectPlus(builder.literal(true));
    List<RexNode> padded = new ArrayList<>();
    join.getLeft()
        .getRowType()
        .getFieldList()
        .forEach(field -> padded.add(builder.getRexBuilder().makeNullLiteral(field.getType())));
    padded.addAll(right);
    padded.add(builder.literal(false));
    builder.push(join.getRight()).project(padded).union(true);
    RexNode at = builder.field(time);
    RexNode isLeft = builder.field(time + 1);
    RexNode rightTime =
        builder.call(
            SqlStdOperatorTable.CASE,
            isLeft,
            builder.getRexBuilder().makeNullLiteral(at.getType()),
            at);
    List<RexNode> columns = new ArrayList<>(builder.fields().subList(0, time));
    columns.add(
        builder
            .aggregateCall(looksBack ? SqlStdOperatorTable.MAX : SqlStdOperatorTable.MIN, rightTime)
            .over()
            .partitionBy(builder.fields().subList(width, time))
            .orderBy(
                builder.nullsFirst(looksBack ? at : builder.desc(at)),
                strict ? builder.desc(isLeft) : isLeft)
            .rowsTo(builder.currentRow())
            .toRex());
    columns.add(isLeft);
    builder
        .project(columns)
        .filter(builder.field(time + 1))
        .project(builder.fields().subList(0, time + 1));
  }

  private static SplException misfit() {
    return new SplException(
            ErrorCode.UNSUPPORTED,
            "an asof join is inner or left, and needs one inequality between its tables and otherwise only equalities")
        .hint("For example: from trades t asof join quotes q on t.sym = q.sym and t.at >= q.at.");
  }
}
