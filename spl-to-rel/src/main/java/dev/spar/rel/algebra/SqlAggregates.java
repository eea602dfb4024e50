package dev.spar.rel.algebra;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeTransforms;

/** The aggregates that Spar's SQL has beyond Calcite's, and what finishes them. */
public final class SqlAggregates {
  public static final SqlAggFunction MEDIAN =
      SqlBasicAggFunction.create(
          "MEDIAN",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.DOUBLE.andThen(SqlTypeTransforms.FORCE_NULLABLE),
          OperandTypes.NUMERIC);

  /** The value of a scalar subquery, given any of its values and its number of rows. */
  public static final SqlFunction SINGLE =
      SqlBasicFunction.create("SINGLE", ReturnTypes.ARG0_NULLABLE, OperandTypes.ANY_ANY);

  private SqlAggregates() {}
}
