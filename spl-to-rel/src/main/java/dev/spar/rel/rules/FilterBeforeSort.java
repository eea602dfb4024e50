package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Sort;
import dev.spar.core.step.Select;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import org.jspecify.annotations.Nullable;

/**
 * Filters first and sorts what is left. Safe because the sort is stable, the condition still meets
 * every member, and neither it nor a key depends on a member's place. A sort of a cursor is left
 * alone: its reader might stop before a member on which the condition fails.
 */
final class FilterBeforeSort implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.FILTER;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    return top.step() instanceof Select filter
            && top.input() instanceof Plan.Apply below
            && below.step() instanceof Sort sort
            && !sort.spills()
            && Calls.isMovable(filter.condition())
            && Calls.areMovable(sort.expressions())
        ? below.input().then(filter, top.location()).then(sort, below.location())
        : null;
  }
}
