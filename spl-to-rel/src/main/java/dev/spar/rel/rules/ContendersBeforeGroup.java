package dev.spar.rel.rules;

import dev.spar.core.group.Group;
import dev.spar.core.group.Grouping;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Contenders;
import dev.spar.core.sort.Sort;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Thins out the input of {@code group(..).conj(~.sort(..).to(n))}. Safe because every group keeps
 * its first member and all that could be among its n, and no key depends on a member's place.
 */
final class ContendersBeforeGroup implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.UNNEST || kind == Kind.PROJECT;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    Group group = InsideGroups.groupOf(top.input());
    if (!(top.step() instanceof Flatten || top.step() instanceof Evaluate)
        || group == null
        || group.by().isOrdered()
        || group.by().kind() == Grouping.Kind.NUMBERED) {
      return null;
    }
    Plan members = top.input().inputs().get(0);
    List<Step> steps = InsideGroups.stepsOf(top.step().expressions().get(0), setting);
    if (!(steps.size() >= 2
            && steps.get(0) instanceof Sort sort
            && steps.get(1) instanceof Take take)
        || take.count() < 1
        || take.count() > Contenders.HIGHEST_LIMIT
        || (members instanceof Plan.Apply before && before.step() instanceof Contenders)
        || !Calls.areMovable(sort.expressions())
        || !Calls.areMovable(group.expressions())) {
      return null;
    }
    return members
        .then(new Contenders(group.expressions(), sort.keys(), take.count()), top.location())
        .then(group, top.input().location())
        .then(top.step(), top.location());
  }
}
