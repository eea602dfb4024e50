package dev.spar.rel.rules;

import dev.spar.core.group.Group;
import dev.spar.core.group.Grouping;
import dev.spar.core.sort.GroupTopNFilter;
import dev.spar.core.sort.Sort;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.rel.algebra.NestedGroupRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.InsideGroups;
import dev.spar.rel.resolve.Resolver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Thins out the input of {@code group(..).conj(~.sort(..).to(n))}. Safe because every group keeps
 * its first member and all that could be among its n, and no key depends on a member's place.
 */
final class TopOfEachGroupRule extends ScriptRule<ScriptRel, NestedGroupRel> {
  TopOfEachGroupRule() {
    super(TopOfEachGroupRule::new, "TopOfEachGroupRule", ScriptRel.class, NestedGroupRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(ScriptRel top, NestedGroupRel input, Resolver resolver) {
    Step step = top.step();
    Group group = InsideGroups.groupOf(input.written());
    if (!(step instanceof Flatten || step instanceof Evaluate)
        || group == null
        || group.by().kind() == Grouping.Kind.NUMBERED
        || input.input().step() instanceof GroupTopNFilter) {
      return null;
    }
    List<Step> steps =
        InsideGroups.stepsOf(step.expressions().get(0), resolver.variablesAreFixed());
    if (!(steps.size() >= 2
            && steps.get(0) instanceof Sort sort
            && steps.get(1) instanceof Take take)
        || take.count() < 1
        || take.count() > GroupTopNFilter.HIGHEST_LIMIT
        || !ExprAnalysis.areMovable(sort.expressions())
        || !ExprAnalysis.areMovable(group.expressions())) {
      return null;
    }
    ScriptRel thinned =
        resolver.then(
            input.input(),
            new GroupTopNFilter(group.expressions(), sort.keys(), take.count()),
            top.location());
    return top.withInput(0, input.withInput(0, thinned.inPlaceOf(input.input())));
  }
}
