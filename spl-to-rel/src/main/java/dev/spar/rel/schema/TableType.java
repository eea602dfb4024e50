package dev.spar.rel.schema;

import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.physical.SourceTable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** All that Calcite knows of a {@link SourceTable}. It holds no rows, and nothing of a job. */
public final class TableType extends AbstractTable {
  public final List<String> names;
  public final long estimatedRows;
  private final int[] types;

  public TableType(List<String> names, int[] types, long estimatedRows) {
    this.names = names;
    this.types = types;
    this.estimatedRows = estimatedRows;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (int i = 0; i < types.length; i++) {
      row.add(names.get(i), SqlTypes.of(types[i], factory));
    }
    return row.build();
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of((double) Math.max(1, estimatedRows), List.of());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableType that
        && names.equals(that.names)
        && Arrays.equals(types, that.types)
        && estimatedRows == that.estimatedRows;
  }

  @Override
  public int hashCode() {
    return Objects.hash(names, Arrays.hashCode(types), estimatedRows);
  }
}
