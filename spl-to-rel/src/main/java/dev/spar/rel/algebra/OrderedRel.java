package dev.spar.rel.algebra;

import dev.spar.core.plan.Plan;
import dev.spar.rel.liveness.PlanFields;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the ordered algebra. Its expressions stay SPL's own, for Calcite would rewrite
 * row expressions by SQL's rules. A member that is not known to be a record has a row type of the
 * one field {@code ~}.
 */
public final class OrderedRel extends AbstractRelNode {
  /** Its source, step or combination. The inputs that count are those of this node. */
  private final Plan operation;

  private final Kind kind;
  private final List<RelNode> inputs;

  private OrderedRel(RelOptCluster cluster, Plan operation, List<RelNode> inputs) {
    super(cluster, cluster.traitSet());
    this.operation = operation;
    this.kind = Kind.of(operation);
    this.inputs = new ArrayList<>(inputs);
  }

  /** The nodes of a plan. */
  public static OrderedRel of(RelOptCluster cluster, Plan plan) {
    List<RelNode> inputs = new ArrayList<>();
    plan.inputs().forEach(input -> inputs.add(of(cluster, input)));
    return new OrderedRel(cluster, plan, inputs);
  }

  /** The nodes of a plan with the same result, which keep what is known of its row type. */
  public OrderedRel replacedBy(Plan plan) {
    OrderedRel replacement = of(getCluster(), plan);
    replacement.rowType = getRowType();
    return replacement;
  }

  public Kind kind() {
    return kind;
  }

  /** The plan that runs for this node and those below it. */
  public Plan toPlan() {
    List<Plan> plans =
        inputs.stream().map(input -> ((OrderedRel) input.stripped()).toPlan()).toList();
    if (operation instanceof Plan.Apply apply) {
      return plans.get(0).then(apply.step(), apply.location());
    } else if (operation instanceof Plan.Combine combine) {
      return new Plan.Combine(plans, combine.combination(), combine.location());
    }
    return operation;
  }

  @Override
  protected RelDataType deriveRowType() {
    List<String> names = PlanFields.of(toPlan());
    RelDataTypeFactory.Builder type = getCluster().getTypeFactory().builder();
    for (String name : names.isEmpty() ? List.of("~") : names) {
      type.add(name, SqlTypeName.ANY).nullable(true);
    }
    return type.build();
  }

  @Override
  public List<RelNode> getInputs() {
    return inputs;
  }

  @Override
  public void replaceInput(int ordinal, RelNode input) {
    inputs.set(ordinal, input);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
    OrderedRel copy = new OrderedRel(getCluster(), operation, newInputs);
    copy.rowType = rowType;
    return copy;
  }

  @Override
  public String getRelTypeName() {
    return kind.title();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return writer.item("does", describe(operation));
  }

  /** What one node of a plan does, in a line. */
  public static String describe(Plan node) {
    if (node instanceof Plan.Apply apply) {
      return apply.step().toString();
    } else if (node instanceof Plan.Combine combine) {
      return combine.combination().toString();
    }
    return ((Plan.Scan) node).source().describe();
  }

  /** Two nodes are never one: each makes records of its own, and may have effects. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean deepEquals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int deepHashCode() {
    return getId();
  }
}
