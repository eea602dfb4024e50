package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.TopN;
import dev.spar.core.step.Take;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import org.jspecify.annotations.Nullable;

/** Keeps only the first members of a sort. Safe because {@link TopN} is stable and keeps nulls. */
final class SortToTop implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.LIMIT;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    return top.step() instanceof Take take
            && take.count() > 0
            && top.input() instanceof Plan.Apply below
            && below.step() instanceof Sort sort
            && Calls.areMovable(sort.expressions())
        ? below.input().then(new TopN(sort.keys(), take.count()), below.location())
        : null;
  }
}
