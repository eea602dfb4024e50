package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import dev.spar.core.step.Prefilter;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.ScanRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.liveness.ScriptReaders;
import dev.spar.rel.resolve.Resolver;
import org.jspecify.annotations.Nullable;

/** Lets a source do the step that follows it. Safe because the source promises the same rows. */
final class AbsorbIntoSourceRule extends ScriptRule<ScriptRel, ScanRel> {
  AbsorbIntoSourceRule() {
    super(AbsorbIntoSourceRule::new, "AbsorbIntoSourceRule", ScriptRel.class, ScanRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(ScriptRel top, ScanRel input, Resolver resolver) {
    // What a source can test cannot fail, and the select above hides that the result is no table.
    Step step =
        top.step() instanceof Prefilter early && early.views().isEmpty()
            ? new Select(early.condition())
            : top.step();
    Source source = input.source();
    Source absorbing =
        step == null
                || source == null
                || step instanceof ScriptReaders
                || step instanceof Prefilter
                || !step.isPure()
            ? null
            : source.absorbing(step, resolver.context(), resolver.variablesAreFixed());
    return absorbing == null ? null : resolver.resolve(new Plan.Scan(absorbing, input.location()));
  }
}
