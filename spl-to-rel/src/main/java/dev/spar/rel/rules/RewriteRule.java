package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.rel.algebra.OrderedRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** A {@link Rewrite} as a rule of Calcite's planner, whose context holds the setting. */
public final class RewriteRule extends RelRule<RewriteRule.Pattern> {
  public RewriteRule(Rewrite rewrite) {
    super(new Pattern(rewrite));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    OrderedRel node = call.rel(0);
    Rewrite.Setting setting = call.getPlanner().getContext().unwrapOrThrow(Rewrite.Setting.class);
    Plan better =
        node.toPlan() instanceof Plan.Apply top ? config.rewrite.apply(top, setting) : null;
    if (better != null) {
      call.transformTo(node.replacedBy(better));
    }
  }

  /** Fixed by its rewrite, so it cannot be configured. */
  public record Pattern(Rewrite rewrite) implements RelRule.Config {
    @Override
    public RelOptRule toRule() {
      return new RewriteRule(rewrite);
    }

    @Override
    public OperandTransform operandSupplier() {
      return builder ->
          builder
              .operand(OrderedRel.class)
              .predicate(node -> rewrite.startsAt(node.kind()))
              .anyInputs();
    }

    @Override
    public String description() {
      return rewrite.getClass().getSimpleName();
    }

    /** Calcite's own factory would load its relational operators, which no rewrite builds. */
    @Override
    public RelBuilderFactory relBuilderFactory() {
      return (cluster, schema) -> {
        throw new UnsupportedOperationException();
      };
    }

    @Override
    public Config withRelBuilderFactory(RelBuilderFactory factory) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Config withDescription(@Nullable String description) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Config withOperandSupplier(OperandTransform transform) {
      throw new UnsupportedOperationException();
    }
  }
}
