package dev.spar.rel.algebra;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * One of SPL's operators or functions in a row expression. To Calcite it is an unknown function, so
 * nothing simplifies it by SQL's rules for null.
 */
public final class SplOperator extends SqlFunction {
  private final SqlKind meaning;
  private final @Nullable Object detail;

  private SplOperator(String name, SqlKind meaning, @Nullable Object detail) {
    super(
        name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION);
    this.meaning = meaning;
    this.detail = detail;
  }

  /**
   * A pure function of its operands.
   *
   * @param meaning the SQL operator that holds about as often, for estimates
   */
  public static SplOperator function(String name, SqlKind meaning) {
    return new SplOperator("spl:" + name, meaning, null);
  }

  /** Takes a field from the record that is its operand. */
  public static SplOperator field(String name) {
    return new SplOperator("spl:." + name, SqlKind.FIELD_ACCESS, name);
  }

  /** What is the same for all rows, with the value that it has in this run. */
  public static SplOperator parameter(String text, @Nullable Object value) {
    return new SplOperator("spl:{" + text + "}", SqlKind.DYNAMIC_PARAM, value);
  }

  /** What may read anything of a member, and so cannot be moved to other members. */
  public static SplOperator opaque(String text) {
    return new SplOperator("spl:<" + text + ">", SqlKind.OTHER, null);
  }

  /** The kind of a node of either language. */
  public static SqlKind meaningOf(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof SplOperator own
        ? own.meaning
        : node.getKind();
  }

  /**
   * The name of a {@link #field}, or the value of a {@link #parameter}; null for any other node.
   */
  public static @Nullable Object detailOf(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof SplOperator own
        ? own.detail
        : null;
  }

  public static boolean isResolved(RexNode node) {
    return !(node instanceof RexCall call)
        || (meaningOf(call) != SqlKind.OTHER
            && call.getOperands().stream().allMatch(SplOperator::isResolved));
  }
}
