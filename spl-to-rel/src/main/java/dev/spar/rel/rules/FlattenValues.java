package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.rel.algebra.Kind;
import org.jspecify.annotations.Nullable;

/** {@code A.(x).conj()} is {@code A.conj(x)}: the same loop gives the same values to spread. */
final class FlattenValues implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.UNNEST;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    return top.step() instanceof Flatten flatten
            && flatten.value().isMember()
            && top.input() instanceof Plan.Apply below
            && below.step() instanceof Evaluate each
            && each.isPure()
            && InsideGroups.groupOf(below.input()) != null
        ? below.input().then(new Flatten(each.value()), below.location())
        : null;
  }
}
