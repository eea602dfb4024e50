package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.rel.algebra.SqlTypes;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.BuiltInMethod;
import org.jspecify.annotations.Nullable;

/** The rows of a stream of records, as Calcite's operators take them. */
public final class CalciteRows implements Enumerator<@Nullable Object[]> {
  private final Pull<List<@Nullable Object[]>> batches;
  private Iterator<@Nullable Object[]> rest = Collections.emptyIterator();
  private @Nullable Object[] current = {};

  /**
   * @param fields those that hold the columns of the type
   */
  public CalciteRows(Operator records, List<String> fields, RelDataType type, Execution run) {
    Shape shape = Shape.of(fields);
    batches =
        run.read(records, batch -> rows(Columns.fields(batch.column(), shape), batch.size(), type));
  }

  /** The code of a physical node, given code for its {@code Enumerable} of such rows. */
  public static EnumerableRel.Result implement(
      EnumerableRelImplementor implementor, RelDataType type, Expression rows) {
    PhysType physical = PhysTypeImpl.of(implementor.getTypeFactory(), type, JavaRowFormat.ARRAY);
    boolean oneValue = physical.getFormat() == JavaRowFormat.SCALAR;
    return implementor.result(
        physical,
        Blocks.toBlock(oneValue ? Expressions.call(BuiltInMethod.SLICE0.method, rows) : rows));
  }

  private static List<@Nullable Object[]> rows(Column[] columns, int size, RelDataType type) {
    @Nullable Object[][] rows = new Object[size][columns.length];
    for (int field = 0; field < columns.length; field++) {
      RelDataType fieldType = type.getFieldList().get(field).getType();
      for (int row = 0; row < size; row++) {
        rows[row][field] = SqlTypes.toCalcite(columns[field].get(row), fieldType);
      }
    }
    return Arrays.asList(rows);
  }

  @Override
  public boolean moveNext() {
    while (!rest.hasNext()) {
      List<@Nullable Object[]> batch = batches.next();
      if (batch == null) {
        return false;
      }
      rest = batch.iterator();
    }
    current = rest.next();
    return true;
  }

  @Override
  public @Nullable Object[] current() {
    return current;
  }

  @Override
  public void reset() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {
    batches.close();
  }
}
