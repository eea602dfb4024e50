package dev.spar.rel.physical;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.BuiltInMethod;

/** One of Spar's streams, as the input of Calcite's own operators. */
final class StreamScan extends AbstractRelNode implements EnumerableRel {
  /** The name by which generated code asks for the list of streams. */
  static final String STREAMS = "streams";

  private final int number;

  StreamScan(RelOptCluster cluster, RelDataType type, int number) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
    this.rowType = type;
    this.number = number;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("stream", number);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery query) {
    return 10_000;
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preferred) {
    Expression streams =
        Expressions.convert_(
            Expressions.call(
                implementor.getRootExpression(),
                BuiltInMethod.DATA_CONTEXT_GET.method,
                Expressions.constant(STREAMS)),
            List.class);
    Expression stream =
        Expressions.convert_(
            Expressions.call(streams, BuiltInMethod.LIST_GET.method, Expressions.constant(number)),
            Enumerable.class);
    return CalciteRows.implement(implementor, getRowType(), stream);
  }
}
