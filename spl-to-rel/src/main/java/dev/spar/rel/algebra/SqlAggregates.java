package dev.spar.rel.algebra;

import java.util.List;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeTransforms;

/** The aggregates that Spar's SQL has beyond Calcite's, and what finishes them. */
public final class SqlAggregates {
  public static final SqlAggFunction MEDIAN =
      SqlBasicAggFunction.create(
          "MEDIAN",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
          OperandTypes.NUMERIC);

  /** Each takes a value, a fraction and perhaps whether to count from the greatest. */
  public static final SqlAggFunction QUANTILE_CONT =
      quantile(
          "QUANTILE_CONT",
          ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
          SqlTypeFamily.NUMERIC);

  public static final SqlAggFunction QUANTILE_DISC =
      quantile("QUANTILE_DISC", ReturnTypes.ARG0_FORCE_NULLABLE, SqlTypeFamily.ANY);

  /** The value of a scalar subquery, given any of its values and its number of rows. */
  public static final SqlFunction SINGLE =
      SqlBasicFunction.create("SINGLE", ReturnTypes.ARG0_NULLABLE, OperandTypes.ANY_ANY);

  private SqlAggregates() {}

  /** A statistic of pairs of numbers. */
  public static SqlAggFunction ofPairs(String name) {
    return SqlBasicAggFunction.create(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
        OperandTypes.NUMERIC_NUMERIC);
  }

  private static SqlAggFunction quantile(
      String name, SqlReturnTypeInference type, SqlTypeFamily values) {
    return SqlBasicAggFunction.create(
        name,
        SqlKind.OTHER_FUNCTION,
        type,
        OperandTypes.family(
            List.of(values, SqlTypeFamily.NUMERIC, SqlTypeFamily.BOOLEAN),
            operand -> operand == 2));
  }
}
