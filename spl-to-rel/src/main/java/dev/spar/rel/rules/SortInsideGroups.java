package dev.spar.rel.rules;

import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortEach;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.fields.Calls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does {@code ~.sort(..)} or {@code ~.sort(..).to(n)} for all groups at once. Safe because {@link
 * SortEach} orders each group as the sort would, and no key depends on a member's place.
 */
final class SortInsideGroups implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.UNNEST || kind == Kind.PROJECT;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (!(top.step() instanceof Flatten || top.step() instanceof Evaluate)
        || InsideGroups.groupOf(top.input()) == null) {
      return null;
    }
    MemberExpr value = top.step().expressions().get(0);
    List<Step> steps = InsideGroups.stepsOf(value, setting);
    int limit =
        steps.size() == 1
            ? SortEach.ALL
            : steps.size() == 2 && steps.get(1) instanceof Take take ? take.count() : 0;
    if (limit <= 0
        || !(steps.get(0) instanceof Sort sort)
        || !Calls.areMovable(sort.expressions())) {
      return null;
    }
    Plan sorted = top.input().then(new SortEach(sort.keys(), limit), top.location());
    return top.step() instanceof Flatten
        ? sorted.then(new Flatten(MemberExpr.member(value.caller())), top.location())
        : sorted;
  }
}
