package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.rel.algebra.SqlAggregates;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites what PostgreSQL and DuckDB have, and Calcite lacks, in standard SQL. {@link SqlText} has
 * put a call of a name with a dollar sign for each form that Calcite's parser would refuse.
 */
final class Shorthands {
  private Shorthands() {}

  /** Rewrites a node, before its operands. */
  static SqlNode expand(SqlNode node) {
    if (node instanceof SqlOrderBy sorted) {
      if ((sorted.query instanceof SqlWith with ? with.body : sorted.query)
          instanceof SqlSelect select) {
        expandSelect(select, sorted.orderList);
      }
    } else if (node instanceof SqlSelect select) {
      expandSelect(select, new SqlNodeList(node.getParserPosition()));
    } else if (node instanceof SqlBasicCall call) {
      return expandCall(call);
    }
    return node;
  }

  private static boolean calls(SqlNode node, String name) {
    return node instanceof SqlCall call && call.getOperator().getName().equalsIgnoreCase(name);
  }

  private static SqlNode expandCall(SqlBasicCall call) {
    SqlParserPos at = call.getParserPosition();
    if (call.getKind() == SqlKind.CAST && !(call.operand(0) instanceof SqlDynamicParam)) {
      return cast(call);
    } else if (call.getKind() == SqlKind.UNNEST) {
      return call.getOperator()
          .createCall(
              at,
              call.getOperandList().stream()
                  .map(
                      items ->
                          calls(items, "$items") || items.getKind() == SqlKind.MAP_VALUE_CONSTRUCTOR
                              ? items
                              : SqlOperators.ITEMS.createCall(at, items))
                  .toList());
    } else if (call.getKind() == SqlKind.EXTRACT
        && call.operand(0) instanceof SqlIntervalQualifier unit) {
      String name = unit.timeFrameName != null ? unit.timeFrameName : unit.timeUnitRange.name();
      return unit.timeFrameName != null || name.equals("DOW") || name.equals("EPOCH")
          ? SqlOperators.DATE_PART.createCall(
              at, SqlLiteral.createCharString(name, at), call.operand(1))
          : call;
    } else if (calls(call, "count_if") && call.operandCount() == 1) {
      return SqlStdOperatorTable.COUNT.createCall(at, where(call.operand(0), number(1, at)));
    } else if (call.getKind() == SqlKind.OVER && call.operand(0).getKind() == SqlKind.FILTER) {
      SqlCall filtered = call.operand(0);
      call.setOperand(0, withoutFilter(filtered.operand(0), filtered.operand(1)));
    } else if (call.getKind() == SqlKind.WITHIN_GROUP
        && call.operand(1) instanceof SqlNodeList order
        && order.size() == 1) {
      return withinGroup(call, call.operand(0), order.get(0));
    }
    return call;
  }

  /**
   * Calcite drops a cast to the type that it takes a value to have, but ints are among its bigints.
   */
  private static SqlNode cast(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    String type =
        call.operand(1) instanceof SqlDataTypeSpec spec ? spec.getTypeName().toString() : "";
    if (type.equals("TIMESTAMP_TZ") || type.equals("TIMESTAMP_WITH_LOCAL_TIME_ZONE")) {
      call.setOperand(
          1, new SqlDataTypeSpec(new SqlBasicTypeNameSpec(SqlTypeName.TIMESTAMP, at), at));
      return SqlOperators.INSTANT.createCall(at, call);
    } else if (type.equals("BIGINT") && !at.isQuoted()) {
      // The mark on its position keeps the cast from being wrapped again.
      return SqlOperators.LONG.createCall(at, call.clone(at.withQuoting(true)));
    }
    return call;
  }

  private static SqlNode where(SqlNode condition, SqlNode value) {
    return SqlCase.createSwitched(
        value.getParserPosition(), null, SqlNodeList.of(condition), SqlNodeList.of(value), null);
  }

  /** Calcite has no filter in a window, but most aggregates pass over a null. */
  private static SqlNode withoutFilter(SqlCall aggregate, SqlNode condition) {
    if (aggregate.operandCount() == 0
        || aggregate.getKind() == SqlKind.WITHIN_GROUP
        || aggregate.getOperator().getName().matches("(?i)array_agg|json.*|\\$.*")) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, "filter is not supported for this aggregate in a window");
    }
    List<SqlNode> operands = new ArrayList<>(aggregate.getOperandList());
    SqlParserPos at = aggregate.getParserPosition();
    operands.set(0, where(condition, isStar(operands.get(0)) ? number(1, at) : operands.get(0)));
    return aggregate.getOperator().createCall(aggregate.getFunctionQuantifier(), at, operands);
  }

  private static SqlNode withinGroup(SqlCall whole, SqlCall aggregate, SqlNode key) {
    SqlParserPos at = whole.getParserPosition();
    boolean continuous = calls(aggregate, "percentile_cont");
    if (calls(aggregate, "mode") && aggregate.operandCount() == 0) {
      return SqlStdOperatorTable.MODE.createCall(at, valueOf(key));
    } else if ((continuous || calls(aggregate, "percentile_disc"))
        && aggregate.operandCount() == 1) {
      SqlNode directed =
          key.isA(Set.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
              ? ((SqlCall) key).operand(0)
              : key;
      return (continuous ? SqlAggregates.QUANTILE_CONT : SqlAggregates.QUANTILE_DISC)
          .createCall(
              at,
              valueOf(key),
              aggregate.operand(0),
              SqlLiteral.createBoolean(directed.getKind() == SqlKind.DESCENDING, at));
    }
    return whole;
  }

  private static boolean hasDirection(SqlNode key) {
    return key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST));
  }

  private static SqlNode valueOf(SqlNode key) {
    return hasDirection(key) ? valueOf(((SqlCall) key).operand(0)) : key;
  }

  private static SqlNode number(int value, SqlParserPos at) {
    return SqlLiteral.createExactNumeric(String.valueOf(value), at);
  }

  private static void expandSelect(SqlSelect select, SqlNodeList order) {
    SqlNodeList items = select.getSelectList();
    SqlNode distinctOn = calls(items.get(0), "$on") ? items.remove(0) : null;
    for (int i = 0; i < items.size(); i++) {
      if (calls(items.get(i), "$exclude") && items.get(i - 1) instanceof SqlIdentifier star) {
        SqlParserPos at = items.get(i).getParserPosition();
        SqlCall excluded = (SqlCall) items.remove(i--);
        items.set(i, new SqlStarExclude(at, star, new SqlNodeList(excluded.getOperandList(), at)));
      }
    }
    unnestInFrom(select);
    SqlNodeList group = select.getGroup();
    if (group != null && group.size() == 1 && calls(group.get(0), "$all")) {
      List<SqlNode> keys =
          positions(
              items,
              item -> !aggregates(item) && !has(item, SqlKind.OVER) && !SqlUtil.isLiteral(item));
      select.setGroupBy(keys.isEmpty() ? null : new SqlNodeList(keys, group.getParserPosition()));
    }
    if (order.size() == 1 && calls(valueOf(order.get(0)), "$all")) {
      SqlNode all = order.remove(0);
      positions(items, item -> true).forEach(position -> order.add(replaced(all, key -> position)));
    }
    if (distinctOn != null) {
      keepFirstOfEach(select, (SqlCall) distinctOn, order);
    }
  }

  private static List<SqlNode> positions(SqlNodeList items, Predicate<SqlNode> wanted) {
    List<SqlNode> positions = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = selected(items.get(i));
      if (wanted.test(item)) {
        positions.add(number(i + 1, item.getParserPosition()));
      }
    }
    return positions;
  }

  /** The value of an item of a select list, which is not a star. */
  private static SqlNode selected(SqlNode item) {
    if (isStar(item)) {
      throw new SplException(
              ErrorCode.UNSUPPORTED,
              "group by all, order by all and the column numbers of distinct on are not supported with *")
          .hint("Name the columns.");
    }
    return SqlUtil.stripAs(item);
  }

  private static boolean aggregates(SqlNode item) {
    return has(
        item,
        part ->
            part instanceof SqlCall call
                && (calls(call, "count_if")
                    || SqlOperators.isAggregate(call.getOperator().getName())));
  }

  private static boolean has(SqlNode node, SqlKind kind) {
    return has(node, part -> part.getKind() == kind);
  }

  /** What lies in a subquery does not count. */
  private static boolean has(SqlNode node, Predicate<SqlNode> wanted) {
    List<SqlNode> parts =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return wanted.test(node)
        || (!node.isA(SqlKind.QUERY)
            && parts.stream().anyMatch(part -> part != null && has(part, wanted)));
  }

  /** A sort key with another value and the same direction. */
  private static SqlNode replaced(SqlNode key, UnaryOperator<SqlNode> change) {
    return hasDirection(key) && key instanceof SqlCall call
        ? call.getOperator().createCall(key.getParserPosition(), replaced(call.operand(0), change))
        : change.apply(key);
  }

  private static void keepFirstOfEach(SqlSelect select, SqlCall on, SqlNodeList order) {
    SqlParserPos at = on.getParserPosition();
    UnaryOperator<SqlNode> meaning = key -> copy(meaningOf(key, select.getSelectList()));
    SqlNode window =
        SqlWindow.create(
            null,
            null,
            new SqlNodeList(on.getOperandList().stream().map(meaning).toList(), at),
            new SqlNodeList(order.stream().map(key -> replaced(key, meaning)).toList(), at),
            SqlLiteral.createBoolean(true, at),
            null,
            null,
            null,
            SqlWindow.createExcludeNoOthers(at),
            at);
    SqlNode isFirst =
        SqlStdOperatorTable.EQUALS.createCall(
            at,
            SqlStdOperatorTable.OVER.createCall(
                at, SqlStdOperatorTable.ROW_NUMBER.createCall(at), window),
            number(1, at));
    if (select.getQualify() != null) {
      throw new SplException(ErrorCode.UNSUPPORTED, "distinct on beside qualify is not supported")
          .hint("Put one of them in a subquery.");
    }
    select.setQualify(isFirst);
  }

  /** Whether a sort key is the number or the alias of a selected value with a window function. */
  static boolean namesWindow(SqlNode key, SqlNodeList items) {
    return !has(key, SqlKind.OVER)
        && items.stream().noneMatch(Shorthands::isStar)
        && has(meaningOf(valueOf(key), items), SqlKind.OVER);
  }

  private static boolean isStar(SqlNode item) {
    return item instanceof SqlStarExclude || (item instanceof SqlIdentifier name && name.isStar());
  }

  /** What a key stands for, if it is the number or the alias of a selected value. */
  private static SqlNode meaningOf(SqlNode key, SqlNodeList items) {
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = items.get(i);
      if (key instanceof SqlNumericLiteral position) {
        SqlNode value = selected(item);
        if (position.intValue(false) == i + 1) {
          return value;
        }
      } else if (key instanceof SqlIdentifier name
          && name.isSimple()
          && item.getKind() == SqlKind.AS
          && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item))) {
        return selected(item);
      }
    }
    return key;
  }

  /** The validator changes nodes and keeps their types, so no two places may share one. */
  private static SqlNode copy(SqlNode node) {
    return Objects.requireNonNull(
        node.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return SqlNode.clone(name);
              }
            }));
  }

  /**
   * Moves each {@code unnest(x)} of the select list into one in {@code from}, where they keep step.
   */
  private static void unnestInFrom(SqlSelect select) {
    SqlParserPos at = select.getParserPosition();
    List<SqlNode> lists = new ArrayList<>();
    List<SqlNode> alias = new ArrayList<>(List.of(new SqlIdentifier("$unnested", at)));
    SqlShuttle mover =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (!calls(call, "$unnest")) {
              return call.isA(SqlKind.QUERY) ? call : super.visit(call);
            }
            lists.addAll(call.getOperandList());
            alias.add(new SqlIdentifier("EXPR$item" + lists.size(), at));
            return new SqlIdentifier("EXPR$item" + lists.size(), call.getParserPosition());
          }
        };
    SqlNode items = select.getSelectList().accept(mover);
    if (lists.isEmpty()) {
      return;
    }
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlStarExclude
          || (item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1)) {
        throw new SplException(ErrorCode.UNSUPPORTED, "unnest beside * is not supported")
            .hint("Write t.*, or put it in from: from t, unnest(t.tags) as tag.");
      }
    }
    select.setSelectList((SqlNodeList) Objects.requireNonNull(items));
    alias.add(0, SqlStdOperatorTable.UNNEST.createCall(at, lists));
    SqlNode rows = SqlStdOperatorTable.AS.createCall(at, alias);
    SqlNode from = select.getFrom();
    select.setFrom(
        from == null
            ? rows
            : new SqlJoin(
                at,
                from,
                SqlLiteral.createBoolean(false, at),
                JoinType.COMMA.symbol(at),
                rows,
                JoinConditionType.NONE.symbol(at),
                null));
  }

  /** Arithmetic among literals is exact. Its operands have been folded already. */
  static SqlNode folded(SqlNode node) {
    if (!(node instanceof SqlBasicCall call
        && call.operandCount() == 2
        && call.operand(0) instanceof SqlNumericLiteral left
        && call.operand(1) instanceof SqlNumericLiteral right)) {
      return node;
    }
    BigDecimal a = left.getValueAs(BigDecimal.class);
    BigDecimal b = right.getValueAs(BigDecimal.class);
    if ((left.isExact() && right.isExact()) || !fitsFloat(a) || !fitsFloat(b)) {
      return node;
    }
    BigDecimal result =
        switch (call.getKind()) {
          case PLUS -> a.add(b);
          case MINUS -> a.subtract(b);
          case TIMES -> a.multiply(b);
          case DIVIDE -> b.signum() == 0 ? null : a.divide(b, MathContext.DECIMAL128);
          case MOD -> b.signum() == 0 ? null : a.remainder(b);
          default -> null;
        };
    return result == null || !fitsFloat(result)
        ? node
        : SqlLiteral.createApproxNumeric(result.toString(), node.getParserPosition());
  }

  private static boolean fitsFloat(BigDecimal number) {
    return Math.abs(number.precision() - (long) number.scale()) < 300;
  }
}
