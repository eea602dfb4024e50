package dev.spar.rel.plugin;

import dev.spar.core.plan.Plan;
import dev.spar.rel.algebra.NodeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/** One of Spar's nodes as the host's plan shows it, below a {@link SparToEnumerableConverter}. */
public final class SparRel extends AbstractRelNode {
  static final Convention CONVENTION = new Convention.Impl("SPAR", SparRel.class);

  /** What a plan does, without the rows and the job that the plan itself holds. */
  public record Outline(NodeKind kind, String does, List<Outline> inputs) {
    static Outline of(Plan plan) {
      return new Outline(
          NodeKind.of(plan),
          NodeKind.describe(plan),
          plan.inputs().stream().map(Outline::of).toList());
    }
  }

  private final Outline outline;
  private final List<RelNode> inputs;

  SparRel(RelOptCluster cluster, Outline outline, RelDataType type) {
    this(
        cluster,
        outline,
        type,
        outline.inputs.stream().<RelNode>map(input -> new SparRel(cluster, input, type)).toList());
  }

  private SparRel(RelOptCluster cluster, Outline outline, RelDataType type, List<RelNode> inputs) {
    super(cluster, cluster.traitSetOf(CONVENTION));
    this.outline = outline;
    this.inputs = new ArrayList<>(inputs);
    rowType = type;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> others) {
    return new SparRel(getCluster(), outline, getRowType(), others);
  }

  @Override
  public List<RelNode> getInputs() {
    return inputs;
  }

  @Override
  public void replaceInput(int number, RelNode input) {
    inputs.set(number, input);
  }

  @Override
  public String getRelTypeName() {
    return "Spar" + outline.kind.title();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return writer.item("does", outline.does);
  }

  /** The converter bears the cost of all. */
  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
    return planner.getCostFactory().makeCost(Double.MIN_NORMAL, 0, 0);
  }
}
