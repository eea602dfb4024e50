package dev.spar.rel.schema;

import java.util.Arrays;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** What a query does with a column. Each use asks more of it than the one before. */
public enum ColumnUse {
  NONE,
  /** Its values only travel to the result, so their types do not matter. */
  PASSED,
  /** They are compared or computed with, so they must be of the column's type. */
  INSPECTED;

  public static ColumnUse[] all(RelNode rel, ColumnUse use) {
    ColumnUse[] uses = new ColumnUse[rel.getRowType().getFieldCount()];
    Arrays.fill(uses, use);
    return uses;
  }

  public void addTo(ColumnUse[] uses, int field) {
    uses[field] = compareTo(uses[field]) > 0 ? this : uses[field];
  }

  /** Notes what this use of an expression's value does with the fields that it reads. */
  public void addTo(ColumnUse[] uses, RexNode expression) {
    if (this != NONE) {
      ColumnUse use = expression instanceof RexInputRef ? this : INSPECTED;
      RelOptUtil.InputFinder.bits(expression).forEachInt(field -> use.addTo(uses, field));
    }
  }
}
