package dev.spar.rel.plugin;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Tells which of the host's nodes Spar computes just as the host would. The host keeps the rest:
 * its functions, its rounding, and its averages, which it takes from Spar's sums and counts.
 */
final class HostSemantics {
  private static final Set<SqlKind> AGGREGATES =
      Set.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.SUM0, SqlKind.MIN, SqlKind.MAX);

  private HostSemantics() {}

  static boolean allow(Aggregate groups) {
    return groups.getGroupType() == Aggregate.Group.SIMPLE
        && groups.getRowType().getFieldCount() > 0
        && areExact(groups.getInput(), RelOptUtil.getAllFields(groups))
        && groups.getAggCallList().stream().allMatch(HostSemantics::allow);
  }

  private static boolean allow(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return AGGREGATES.contains(kind)
        && isExact(call.getType())
        && call.distinctKeys == null
        && call.getArgList().size() <= 1
        && (!call.isDistinct() || kind == SqlKind.COUNT);
  }

  static boolean allow(Sort sort) {
    return areExact(sort.getInput(), sort.getCollation().getKeys())
        && sort.getCollation().getFieldCollations().stream()
            .noneMatch(key -> key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED);
  }

  static boolean allow(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return isExact(node.getType())
          && (node instanceof RexInputRef || node instanceof RexLiteral || isPlainParameter(node));
    }
    List<RexNode> operands = call.getOperands();
    if (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL)) {
      return operands.get(0) instanceof RexInputRef || allow(operands.get(0));
    } else if (call.isA(SqlKind.GREATER_THAN_OR_EQUAL) || call.isA(SqlKind.LESS_THAN)) {
      // The microseconds that the host does not see cannot change these two.
      if (operands.get(0) instanceof RexInputRef
          && operands.get(1) instanceof RexLiteral
          && SqlTypeUtil.isTimestamp(operands.get(0).getType())) {
        return operands.get(1).getType().getSqlTypeName() == SqlTypeName.TIMESTAMP;
      }
    }
    return operands.stream().allMatch(HostSemantics::allow)
        && isExact(call.getType())
        && switch (call.getKind()) {
          case AND, OR, NOT, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE, SEARCH -> true;
          case EQUALS,
              NOT_EQUALS,
              LESS_THAN,
              LESS_THAN_OR_EQUAL,
              GREATER_THAN,
              GREATER_THAN_OR_EQUAL ->
              areAlike(operands.get(0), operands.get(1));
          case CASE ->
              IntStream.range(0, operands.size())
                  .filter(i -> i % 2 == 1 || i == operands.size() - 1)
                  .allMatch(i -> areAlike(call, operands.get(i)));
          case PLUS, MINUS, TIMES -> isArithmetic(call);
          // What a division by zero gives, and how a decimal quotient is rounded, is the host's
          // choice.
          case DIVIDE ->
              isArithmetic(call)
                  && !SqlTypeUtil.isDecimal(call.getType())
                  && operands.get(1) instanceof RexLiteral divisor
                  && divisor.getValue() instanceof Number number
                  && number.doubleValue() != 0;
          case CAST -> isWidening(operands.get(0).getType(), call.getType());
          case LIKE -> call.getOperator().equals(SqlStdOperatorTable.LIKE) && operands.size() == 2;
          default -> false;
        };
  }

  /** The host rounds a decimal parameter to the scale of its type. */
  private static boolean isPlainParameter(RexNode node) {
    return node instanceof RexDynamicParam && !SqlTypeUtil.isDecimal(node.getType());
  }

  private static boolean areExact(RelNode input, Collection<Integer> columns) {
    return columns.stream()
        .allMatch(column -> isExact(input.getRowType().getFieldList().get(column).getType()));
  }

  /**
   * Whether the host sees the very values that Spar has. Of a time it sees only the milliseconds.
   */
  private static boolean isExact(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN, INTEGER, BIGINT, DOUBLE, DECIMAL, DATE -> true;
      case CHAR, VARCHAR ->
          type.getCollation() == null || type.getCollation().getCollator() == null;
      default -> false;
    };
  }

  private static boolean areAlike(RexNode a, RexNode b) {
    return a.getType().getFamily().equals(b.getType().getFamily())
        && (SqlTypeUtil.isApproximateNumeric(a.getType())
                == SqlTypeUtil.isApproximateNumeric(b.getType())
            || b instanceof RexLiteral)
        && !(SqlTypeUtil.isDecimal(a.getType()) && SqlTypeUtil.isApproximateNumeric(b.getType()));
  }

  /** A decimal result must have room for every digit, or else the host would round it. */
  private static boolean isArithmetic(RexCall call) {
    RelDataType a = call.getOperands().get(0).getType();
    RelDataType b = call.getOperands().get(1).getType();
    if (!SqlTypeUtil.isNumeric(a) || !SqlTypeUtil.isNumeric(b)) {
      return false;
    } else if (SqlTypeUtil.isDecimal(call.getType())) {
      return SqlTypeUtil.isExactNumeric(a)
          && SqlTypeUtil.isExactNumeric(b)
          && call.getType().getScale()
              == (call.isA(SqlKind.TIMES)
                  ? a.getScale() + b.getScale()
                  : Math.max(a.getScale(), b.getScale()));
    }
    return call.getType().getSqlTypeName() != SqlTypeName.INTEGER
        && !SqlTypeUtil.isDecimal(a)
        && !SqlTypeUtil.isDecimal(b);
  }

  private static boolean isWidening(RelDataType from, RelDataType to) {
    return switch (to.getSqlTypeName()) {
      case BIGINT -> SqlTypeUtil.isIntType(from);
      case DOUBLE -> SqlTypeUtil.isNumeric(from);
      case VARCHAR -> SqlTypeUtil.isCharacter(from) && to.getPrecision() < 0;
      default -> SqlTypeUtil.equalSansNullability(from, to);
    };
  }
}
