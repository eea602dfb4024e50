package dev.spar.rel.sql;

import com.google.common.collect.Sets;
import dev.spar.core.data.Type;
import dev.spar.rel.algebra.SqlTypes;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with Spar's rules for the types that meet in an operator. */
final class QueryValidator extends SqlValidatorImpl {
  private static final Set<SqlKind> MIXING =
      Sets.union(
          SqlKind.BINARY_COMPARISON,
          EnumSet.of(
              SqlKind.PLUS,
              SqlKind.MINUS,
              SqlKind.TIMES,
              SqlKind.DIVIDE,
              SqlKind.MOD,
              SqlKind.BETWEEN,
              SqlKind.GREATEST_PG,
              SqlKind.LEAST_PG,
              SqlKind.IF,
              SqlKind.NVL));

  QueryValidator(
      SqlOperatorTable operators,
      SqlValidatorCatalogReader catalog,
      RelDataTypeFactory types,
      Config config) {
    super(operators, catalog, types, config.withTypeCoercionFactory(Coercion::new));
  }

  @Override
  protected SqlNode performUnconditionalRewrites(@Nullable SqlNode node, boolean underFrom) {
    return node == null
        ? super.performUnconditionalRewrites(node, underFrom)
        : Shorthands.folded(super.performUnconditionalRewrites(Shorthands.expand(node), underFrom));
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    if (getValidatedNodeTypeIfKnown(node) != null) {
      return super.deriveType(scope, node);
    }
    if (node instanceof SqlCase choice) {
      SqlNodeList results = choice.getThenOperands();
      SqlNode otherwise = Objects.requireNonNull(choice.getElseOperand());
      if (hasDecimal(scope, results) || hasDecimal(scope, List.of(otherwise))) {
        for (int i = 0; i < results.size(); i++) {
          results.set(i, exact(results.get(i)));
        }
        choice.setOperand(choice.operandCount() - 1, exact(otherwise));
      }
    } else if (node instanceof SqlBasicCall call && call.isA(MIXING)) {
      if (hasDecimal(scope, call.getOperandList())) {
        for (int i = 0; i < call.operandCount(); i++) {
          call.setOperand(i, exact(call.operand(i)));
        }
      }
      if (call.getOperator().equals(SqlStdOperatorTable.PLUS)
          || call.getOperator().equals(SqlStdOperatorTable.MINUS)) {
        overload(call, deriveType(scope, call.operand(0)), deriveType(scope, call.operand(1)));
      }
    }
    return super.deriveType(scope, node);
  }

  /**
   * Calcite takes no window for one of the values of a select distinct, so its key is not checked.
   */
  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList order = select.getOrderList();
    if (order == null || !select.isDistinct()) {
      super.validateOrderList(select);
      return;
    }
    List<SqlNode> keys = List.copyOf(order);
    List<Boolean> windowed =
        keys.stream().map(key -> Shorthands.namesWindow(key, select.getSelectList())).toList();
    select.setOrderBy(
        new SqlNodeList(
            IntStream.range(0, keys.size())
                .filter(i -> !windowed.get(i))
                .mapToObj(keys::get)
                .toList(),
            order.getParserPosition()));
    super.validateOrderList(select);
    for (int i = 0; i < keys.size(); i++) {
      if (windowed.get(i)) {
        Objects.requireNonNull(select.getOrderList()).add(i, keys.get(i));
      }
    }
  }

  private boolean hasDecimal(SqlValidatorScope scope, List<SqlNode> operands) {
    return operands.stream().anyMatch(operand -> SqlTypeUtil.isDecimal(deriveType(scope, operand)));
  }

  /** A literal that meets a decimal is a decimal. */
  private static SqlNode exact(SqlNode node) {
    if (node instanceof SqlNumericLiteral number && !number.isExact()) {
      BigDecimal digits = number.getValueAs(BigDecimal.class);
      if (digits.scale() >= 0 && digits.scale() <= SqlText.FLOAT_DIGITS + 2) {
        return SqlLiteral.createExactNumeric(digits.toPlainString(), node.getParserPosition());
      }
    }
    return node;
  }

  /** Gives a sum or difference the meaning that it has in PostgreSQL, where Calcite has none. */
  private void overload(SqlBasicCall call, RelDataType a, RelDataType b) {
    boolean adds = call.isA(Set.of(SqlKind.PLUS));
    RelDataType moment = adds && SqlTypeUtil.isDatetime(b) ? b : a;
    RelDataType other = moment == a ? b : a;
    RelDataType result = null;
    if (SqlTypeUtil.isDate(moment) && SqlTypeUtil.isIntType(other)) {
      result = moment;
    } else if (SqlTypeUtil.isDate(moment) && SqlOperators.hasClock(other)) {
      result = typeFactory.createSqlType(SqlTypeName.TIMESTAMP);
    } else if (!adds
        && SqlTypeUtil.isDatetime(a)
        && SqlTypeUtil.isDatetime(b)
        && (a.getSqlTypeName() == SqlTypeName.TIME) == (b.getSqlTypeName() == SqlTypeName.TIME)) {
      result =
          SqlTypeUtil.isDate(a) && SqlTypeUtil.isDate(b)
              ? typeFactory.createSqlType(SqlTypeName.BIGINT)
              : typeFactory.createSqlIntervalType(
                  new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO));
    } else if (adds && SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b)) {
      // A column of nulls counts as text too, so this fails only when it meets values.
      result = typeFactory.createSqlType(SqlTypeName.DOUBLE);
    }
    if (result != null) {
      call.setOperator(
          new Overload(call.getOperator(), typeFactory.createTypeWithNullability(result, true)));
    }
  }

  /**
   * It keeps the name, by which Calcite matches an expression with its copy in {@code group by}.
   */
  private static final class Overload extends SqlBinaryOperator {
    Overload(SqlOperator written, RelDataType result) {
      super(
          written.getName(),
          SqlKind.OTHER,
          written.getLeftPrec(),
          true,
          ReturnTypes.explicit(result),
          null,
          OperandTypes.ANY_ANY);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
      return validateOperands(validator, scope, call);
    }
  }

  /**
   * Where a column of integers must equal one of text, as a key does, an integer matches the string
   * of its digits. Other comparisons read the text as a number.
   */
  private static final class Coercion extends TypeCoercionImpl {
    private boolean readsText;

    Coercion(RelDataTypeFactory factory, SqlValidator validator) {
      super(factory, validator);
    }

    @Override
    public boolean binaryComparisonCoercion(SqlCallBinding call) {
      boolean orders =
          call.getCall().isA(SqlKind.ORDER_COMPARISON)
              || call.getCall().getKind() == SqlKind.BETWEEN;
      return coerce(call, orders, super::binaryComparisonCoercion);
    }

    @Override
    public boolean inOperationCoercion(SqlCallBinding call) {
      return coerce(call, call.operand(1) instanceof SqlNodeList, super::inOperationCoercion);
    }

    @Override
    public boolean quantifyOperationCoercion(SqlCallBinding call) {
      return coerce(call, true, super::quantifyOperationCoercion);
    }

    private boolean coerce(
        SqlCallBinding call, boolean asNumbers, Predicate<SqlCallBinding> usual) {
      readsText = asNumbers || hasConstant(call);
      boolean coerced = usual.test(call);
      readsText = false;
      return coerced;
    }

    private static boolean hasConstant(SqlCallBinding call) {
      return call.operands().stream()
          .anyMatch(
              operand ->
                  SqlUtil.isLiteral(operand, true)
                      || (operand instanceof SqlCall cast
                          && cast.getKind() == SqlKind.CAST
                          && cast.operand(0) instanceof SqlDynamicParam));
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
        @Nullable RelDataType a, @Nullable RelDataType b) {
      boolean codes =
          !readsText
              && a != null
              && b != null
              && ((SqlTypeUtil.isIntType(a) && SqlTypeUtil.isCharacter(b))
                  || (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isIntType(b)));
      return codes
          ? SqlTypes.of(Type.STRING.bit(), factory)
          : super.commonTypeForBinaryComparison(a, b);
    }
  }
}
