package dev.spar.rel.rules;

import dev.spar.core.sort.TopN;
import dev.spar.core.step.Take;
import dev.spar.rel.algebra.LimitRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.SortRel;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.resolve.Resolver;
import org.jspecify.annotations.Nullable;

/** Keeps only the first members of a sort. Safe because {@link TopN} is stable and keeps nulls. */
final class SortToTopRule extends ScriptRule<LimitRel, SortRel> {
  SortToTopRule() {
    super(SortToTopRule::new, "SortToTopRule", LimitRel.class, SortRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(LimitRel top, SortRel input, Resolver resolver) {
    return top.step() instanceof Take take
            && take.count() > 0
            && ExprAnalysis.areMovable(input.sort().expressions())
        ? resolver.then(
            input.input(), new TopN(input.sort().keys(), take.count()), input.location())
        : null;
  }
}
