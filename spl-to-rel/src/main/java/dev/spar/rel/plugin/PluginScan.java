package dev.spar.rel.plugin;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The scan of a {@link PluginTable}, with the filters and the choice of columns that it took over.
 */
class PluginScan extends TableScan {
  final PluginTable source;

  /** Over all of the table's columns. */
  final List<RexNode> filters;

  final List<Integer> columns;

  PluginScan(
      RelOptCluster cluster,
      Convention convention,
      RelOptTable table,
      PluginTable source,
      List<RexNode> filters,
      List<Integer> columns) {
    super(cluster, cluster.traitSetOf(convention), List.of(), table);
    this.source = source;
    this.filters = List.copyOf(filters);
    this.columns = List.copyOf(columns);
  }

  PluginScan with(List<RexNode> newFilters, List<Integer> newColumns) {
    return new PluginScan(getCluster(), Convention.NONE, table, source, newFilters, newColumns);
  }

  /**
   * It starts as a logical node, since rules find only those under a logical filter or projection.
   */
  PluginScan physical() {
    return new EnumerablePluginScan(this);
  }

  @Override
  public RelDataType deriveRowType() {
    return getCluster()
        .getTypeFactory()
        .builder()
        .addAll(columns.stream().map(table.getRowType().getFieldList()::get).toList())
        .build();
  }

  @Override
  public void register(RelOptPlanner planner) {
    PushDown.RULES.forEach(planner::addRule);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("source", source)
        .itemIf("filters", filters, !filters.isEmpty())
        .item("columns", getRowType().getFieldNames());
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return other instanceof PluginScan scan
        && scan.source.equals(source)
        && scan.filters.equals(filters)
        && scan.columns.equals(columns)
        && scan.traitSet.equals(traitSet);
  }

  @Override
  public int deepHashCode() {
    return Objects.hash(source, filters, columns);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery query) {
    return Math.max(1, table.getRowCount() / (1 + 3.0 * filters.size()));
  }

  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery query) {
    double rows =
        estimateRowCount(query) * (columns.size() + 1) / (table.getRowType().getFieldCount() + 1);
    return planner.getCostFactory().makeCost(rows, rows, 0);
  }
}
