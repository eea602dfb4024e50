package dev.spar.rel.plugin;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysType;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.BuiltInMethod;
import org.jspecify.annotations.Nullable;

/** Gives the rows of Spar's nodes to the host's generated code, as they are computed. */
final class SparToEnumerableConverter extends SingleRel implements EnumerableRel {
  private final SparQuery query;

  SparToEnumerableConverter(SparQuery query) {
    this(
        query,
        query.getTraitSet().replace(EnumerableConvention.INSTANCE),
        new SparRel(query.getCluster(), query.outline(), query.getRowType()));
  }

  private SparToEnumerableConverter(SparQuery query, RelTraitSet traits, RelNode input) {
    super(query.getCluster(), traits, input);
    this.query = query;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new SparToEnumerableConverter(query, traits, sole(inputs));
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("table", query.table)
        .itemIf("arguments", query.arguments, !query.arguments.isEmpty());
  }

  @Override
  public boolean deepEquals(@Nullable Object other) {
    return other instanceof SparToEnumerableConverter that
        && query.deepEquals(that.query)
        && traitSet.equals(that.traitSet)
        && input.equals(that.input);
  }

  @Override
  public int deepHashCode() {
    return query.deepHashCode();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return metadata.getRowCount(query);
  }

  /**
   * What costs is boxing the values. A row costs less than any operator of the host's would add.
   */
  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
    double columns = getRowType().getFieldCount();
    double cost = estimateRowCount(metadata) * columns / (columns + 1);
    return planner.getCostFactory().makeCost(cost, cost, 0);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preferred) {
    BlockBuilder code = new BlockBuilder();
    RexToLixTranslator translator =
        RexToLixTranslator.forAggregation(
            implementor.getTypeFactory(), code, null, implementor.getConformance());
    Expression rows =
        QueryRunner.call(
            implementor.stash(new QueryRunner(query), QueryRunner.class),
            translator,
            query.arguments);
    PhysType physical =
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY);
    code.add(
        Expressions.return_(
            null,
            physical.getFormat() == JavaRowFormat.SCALAR
                ? Expressions.call(BuiltInMethod.SLICE0.method, rows)
                : rows));
    return implementor.result(physical, code.toBlock());
  }
}
