package dev.spar.rel.rules;

import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.resolve.Resolver;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.jspecify.annotations.Nullable;

/**
 * A rule on a node of a script and its input: a pattern, one rewrite, and in its Javadoc why that
 * is safe.
 */
abstract class ScriptRule<T extends ScriptRel, I extends ScriptRel> extends RelRule<RuleConfig> {
  ScriptRule(Supplier<RelOptRule> maker, String name, Class<T> top, Class<I> input) {
    super(
        RuleConfig.of(
            config -> maker.get(),
            name,
            builder -> builder.operand(top).oneInput(below -> below.operand(input).anyInputs())));
  }

  /** A node with the same result, or null if the rule does not apply. */
  abstract @Nullable ScriptRel rewrite(T top, I input, Resolver resolver);

  @Override
  public final void onMatch(RelOptRuleCall call) {
    T top = call.rel(0);
    Resolver resolver = call.getPlanner().getContext().unwrapOrThrow(Resolver.class);
    ScriptRel better = top.getInputs().size() == 1 ? rewrite(top, call.rel(1), resolver) : null;
    if (better != null) {
      call.transformTo(better.inPlaceOf(top));
    }
  }
}
