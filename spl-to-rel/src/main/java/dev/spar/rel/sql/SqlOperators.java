package dev.spar.rel.sql;

import static org.apache.calcite.sql.type.SqlTypeFamily.ANY;
import static org.apache.calcite.sql.type.SqlTypeFamily.CHARACTER;
import static org.apache.calcite.sql.type.SqlTypeFamily.DATETIME;
import static org.apache.calcite.sql.type.SqlTypeFamily.INTEGER;

import dev.spar.core.data.Type;
import dev.spar.rel.algebra.SqlAggregates;
import dev.spar.rel.algebra.SqlTypes;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeTransforms;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;

/** The functions that a query can call, apart from SPL's. None reaches outside the query. */
final class SqlOperators {
  // The names that start with a dollar sign stand for syntax that Calcite's parser lacks.
  static final SqlFunction ASOF =
      SqlBasicFunction.create("$ASOF", ReturnTypes.BOOLEAN, OperandTypes.NILADIC);
  static final SqlFunction ITEMS =
      SqlBasicFunction.create("$ITEMS", SqlOperators::collection, OperandTypes.ANY);
  static final SqlFunction LONG =
      SqlBasicFunction.create("$LONG", ReturnTypes.BIGINT_NULLABLE, OperandTypes.ANY);
  static final SqlFunction INSTANT =
      new LibraryFunction("$INSTANT", "instant", ReturnTypes.ARG0, OperandTypes.ANY);
  static final SqlFunction WHOLE_UNITS =
      function("$WHOLE_UNITS", SqlTypeName.BIGINT, CHARACTER, ANY, ANY);
  static final SqlFunction DATE_PART =
      SqlBasicFunction.create("DATE_PART", SqlOperators::part, OperandTypes.family(CHARACTER, ANY));

  /** Calcite's parser has other ideas about some of these names, so they reach it in quotes. */
  private static final List<SqlOperator> OWN =
      List.of(
          ASOF,
          ITEMS,
          LONG,
          INSTANT,
          WHOLE_UNITS,
          DATE_PART,
          SqlAggregates.MEDIAN,
          SqlAggregates.QUANTILE_CONT,
          SqlAggregates.QUANTILE_DISC,
          SqlBasicAggFunction.create(
              "$FIRST", SqlKind.OTHER_FUNCTION, ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.ANY),
          SqlBasicAggFunction.create(
              "$LAST", SqlKind.OTHER_FUNCTION, ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.ANY),
          SqlAggregates.ofPairs("CORR"),
          SqlAggregates.ofPairs("REGR_SLOPE"),
          SqlAggregates.ofPairs("REGR_INTERCEPT"),
          SqlAggregates.ofPairs("REGR_R2"),
          SqlBasicFunction.create(
              "DATE_TRUNC", ReturnTypes.ARG1_NULLABLE, OperandTypes.family(CHARACTER, DATETIME)),
          new LibraryFunction(
              "JARO_WINKLER_SIMILARITY",
              "similarity",
              ReturnTypes.DOUBLE_NULLABLE,
              OperandTypes.family(CHARACTER, CHARACTER)),
          function("DATE_DIFF", SqlTypeName.BIGINT, CHARACTER, DATETIME, DATETIME),
          function("DAYNAME", SqlTypeName.VARCHAR, DATETIME),
          function("MONTHNAME", SqlTypeName.VARCHAR, DATETIME),
          function("EPOCH", SqlTypeName.DOUBLE, ANY),
          function("MAKE_DATE", SqlTypeName.DATE, INTEGER, INTEGER, INTEGER),
          function("NOW", SqlTypeName.TIMESTAMP),
          function("TODAY", SqlTypeName.DATE),
          function("STRFTIME", SqlTypeName.VARCHAR, DATETIME, CHARACTER),
          function("STRPTIME", SqlTypeName.TIMESTAMP, CHARACTER, CHARACTER),
          function("TRY_STRPTIME", SqlTypeName.TIMESTAMP, CHARACTER, CHARACTER),
          function("TIMEZONE", SqlTypeName.TIMESTAMP, CHARACTER, DATETIME),
          function("TO_CHAR", SqlTypeName.VARCHAR, DATETIME, CHARACTER),
          function("TO_DATE", SqlTypeName.DATE, CHARACTER, CHARACTER),
          SqlBasicFunction.create(
              "TO_TIMESTAMP",
              nullable(SqlTypeName.TIMESTAMP),
              OperandTypes.NUMERIC.or(OperandTypes.STRING_STRING)),
          SqlBasicFunction.create(
              "REGEXP_REPLACE",
              nullable(SqlTypeName.VARCHAR),
              OperandTypes.family(Collections.nCopies(4, CHARACTER), operand -> operand == 3)),
          SqlBasicFunction.create(
              "GENERATE_SERIES",
              SqlOperators::series,
              OperandTypes.family(INTEGER, INTEGER)
                  .or(OperandTypes.family(INTEGER, INTEGER, INTEGER))
                  .or(OperandTypes.family(DATETIME, DATETIME, SqlTypeFamily.DATETIME_INTERVAL))));

  private static final SqlOperatorTable TABLE =
      SqlOperatorTables.chain(
          SqlStdOperatorTable.instance(),
          SqlOperatorTables.of(OWN),
          SqlOperatorTables.of(
              SqlLibraryOperators.ARRAY_AGG,
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.CHR,
              SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL,
              SqlLibraryOperators.CONCAT_WS,
              SqlLibraryOperators.DATE,
              SqlLibraryOperators.ENDS_WITH,
              SqlLibraryOperators.GREATEST_PG,
              SqlLibraryOperators.GROUP_CONCAT,
              SqlLibraryOperators.IF,
              SqlLibraryOperators.IFNULL,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.INSTR,
              SqlLibraryOperators.LEAST_PG,
              SqlLibraryOperators.LEFT,
              SqlLibraryOperators.LEN,
              SqlLibraryOperators.LENGTH,
              SqlLibraryOperators.LOG2,
              SqlLibraryOperators.LPAD,
              SqlLibraryOperators.LTRIM,
              SqlLibraryOperators.MAX_BY,
              SqlLibraryOperators.MD5,
              SqlLibraryOperators.MIN_BY,
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.NVL,
              SqlLibraryOperators.POW,
              SqlLibraryOperators.REGEXP_EXTRACT,
              SqlLibraryOperators.REGEXP_LIKE,
              SqlLibraryOperators.REPEAT,
              SqlLibraryOperators.REVERSE,
              SqlLibraryOperators.RIGHT,
              SqlLibraryOperators.RPAD,
              SqlLibraryOperators.RTRIM,
              SqlLibraryOperators.SPLIT_PART,
              SqlLibraryOperators.STARTS_WITH,
              SqlLibraryOperators.STRING_AGG,
              SqlLibraryOperators.STRPOS,
              SqlLibraryOperators.SUBSTR_POSTGRESQL,
              SqlLibraryOperators.TRY_CAST));

  private static final Set<String> OWN_NAMES = namesOf(OWN);
  private static final Set<String> NAMES = namesOf(TABLE.getOperatorList());

  private SqlOperators() {}

  private static Set<String> namesOf(List<SqlOperator> operators) {
    return operators.stream().map(SqlOperator::getName).collect(Collectors.toSet());
  }

  static boolean isOwn(String name) {
    return OWN_NAMES.contains(name.toUpperCase(Locale.ROOT));
  }

  static boolean isAggregate(String name) {
    return TABLE.getOperatorList().stream()
        .anyMatch(operator -> operator.isAggregator() && operator.getName().equalsIgnoreCase(name));
  }

  static boolean has(String name) {
    return NAMES.contains(name.toUpperCase(Locale.ROOT));
  }

  /** These and some of SPL's, by the names that a query calls them. */
  static SqlOperatorTable with(Map<String, List<LibraryForm>> library) {
    return SqlOperatorTables.chain(
        TABLE,
        SqlOperatorTables.of(
            library.entrySet().stream()
                .map(forms -> LibraryFunction.of(forms.getKey(), forms.getValue()))
                .toList()));
  }

  private static SqlFunction function(String name, SqlTypeName result, SqlTypeFamily... operands) {
    return SqlBasicFunction.create(name, nullable(result), OperandTypes.family(operands));
  }

  private static SqlReturnTypeInference nullable(SqlTypeName type) {
    return ReturnTypes.explicit(type).andThen(SqlTypeTransforms.FORCE_NULLABLE);
  }

  private static RelDataType part(SqlOperatorBinding call) {
    boolean whole =
        call.isOperandLiteral(0, false)
            && !"epoch".equalsIgnoreCase(call.getOperandLiteralValue(0, String.class));
    return SqlTypes.of((whole ? Type.LONG : Type.FLOAT).bit(), call.getTypeFactory());
  }

  /** A nested value has no declared type, so its items have none either. */
  private static RelDataType collection(SqlOperatorBinding call) {
    RelDataType given = call.getOperandType(0);
    return SqlTypeUtil.isCollection(given)
        ? given
        : SqlTypeUtil.createArrayType(
            call.getTypeFactory(), SqlTypes.of(Type.OTHER.bit(), call.getTypeFactory()), true);
  }

  private static RelDataType series(SqlOperatorBinding call) {
    RelDataType start = call.getOperandType(0);
    Type items =
        !SqlTypeUtil.isDatetime(start)
            ? Type.LONG
            : SqlTypeUtil.isDate(start) && !hasClock(call.getOperandType(2))
                ? Type.DATE
                : Type.DATETIME;
    return SqlTypeUtil.createArrayType(
        call.getTypeFactory(), SqlTypes.of(items.bit(), call.getTypeFactory()), true);
  }

  /** Whether it is an interval with a unit shorter than a day. */
  static boolean hasClock(RelDataType type) {
    return SqlTypeUtil.isInterval(type)
        && !SqlTypes.isMonths(type)
        && type.getSqlTypeName().getEndUnit() != TimeUnit.DAY;
  }
}
