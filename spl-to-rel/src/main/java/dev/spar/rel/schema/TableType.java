package dev.spar.rel.schema;

import dev.spar.core.source.FieldStatistics;
import dev.spar.rel.algebra.SqlTypes;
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
  /**
   * @param types the {@link Type#bit}s that its values were seen to have
   * @param strayWord see {@link StrayWords#word}
   */
  record Field(String name, int types, FieldStatistics statistics, @Nullable String strayWord) {}

  private final List<Field> fields;
  private final long rows;

  /** The columns by which the rows ascend. */
  private final List<Integer> order;

  TableType(List<Field> fields, long rows, List<Integer> order) {
    this.fields = fields;
    this.rows = rows;
    this.order = order;
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public FieldStatistics statistics(int column) {
    return fields.get(column).statistics;
  }

  @Nullable String strayWord(int column) {
    return fields.get(column).strayWord;
  }

  boolean hasStrayWords() {
    return fields.stream().anyMatch(field -> field.strayWord != null);
  }

  public List<Integer> ascending() {
    return order;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    fields.forEach(field -> row.add(field.name, SqlTypes.of(field.types, factory)));
    return row.build();
  }

  @Override
  public Statistic getStatistic() {
    return Statistics.of((double) Math.max(1, rows), List.of());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableType that
        && fields.equals(that.fields)
        && rows == that.rows
        && order.equals(that.order);
  }

  @Override
  public int hashCode() {
    return Objects.hash(fields, rows);
  }
}
