package dev.spar.rel.rules;

import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.UnnestRel;
import dev.spar.rel.liveness.InsideGroups;
import dev.spar.rel.resolve.Resolver;
import org.jspecify.annotations.Nullable;

/** {@code A.(x).conj()} is {@code A.conj(x)}: the same loop gives the same values to spread. */
final class FlattenValuesRule extends ScriptRule<UnnestRel, ScriptRel> {
  FlattenValuesRule() {
    super(FlattenValuesRule::new, "FlattenValuesRule", UnnestRel.class, ScriptRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(UnnestRel top, ScriptRel input, Resolver resolver) {
    return top.step() instanceof Flatten flatten
            && flatten.value().isMember()
            && input.step() instanceof Evaluate each
            && each.isPure()
            && InsideGroups.groupOf(input.input().written()) != null
        ? resolver.then(input.input(), new Flatten(each.value()), input.location())
        : null;
  }
}
