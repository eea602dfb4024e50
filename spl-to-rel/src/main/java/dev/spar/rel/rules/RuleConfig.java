package dev.spar.rel.rules;

import java.util.function.Function;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.RelRule.OperandTransform;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The pattern of one of Spar's rules. Calcite's own configurations need an annotation processor.
 */
public record RuleConfig(
    Function<RuleConfig, RelOptRule> rule,
    OperandTransform operandSupplier,
    @Nullable String description,
    RelBuilderFactory relBuilderFactory)
    implements RelRule.Config {
  /** Calcite's builder, which loads all its operators, is made only if the rule asks for it. */
  public static RuleConfig of(
      Function<RuleConfig, RelOptRule> rule, String description, OperandTransform operands) {
    return new RuleConfig(
        rule,
        operands,
        description,
        (cluster, schema) -> RelFactories.LOGICAL_BUILDER.create(cluster, schema));
  }

  @Override
  public RelOptRule toRule() {
    return rule.apply(this);
  }

  @Override
  public RuleConfig withOperandSupplier(OperandTransform operands) {
    return new RuleConfig(rule, operands, description, relBuilderFactory);
  }

  @Override
  public RuleConfig withDescription(@Nullable String text) {
    return new RuleConfig(rule, operandSupplier, text, relBuilderFactory);
  }

  @Override
  public RuleConfig withRelBuilderFactory(RelBuilderFactory factory) {
    return new RuleConfig(rule, operandSupplier, description, factory);
  }
}
