package dev.spar.rel.rules;

import dev.spar.core.expr.Traits;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.GroupingRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.UnnestRel;
import dev.spar.rel.liveness.InsideGroups;
import dev.spar.rel.resolve.Resolver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does {@code conj(~.new(..))} or {@code conj(~.derive(..))} in one pass. Safe because each field
 * is still evaluated in a loop over its own group, so neighbours end where the group does, and no
 * field reads the records that are being made.
 */
final class ProjectInsideGroupsRule extends ScriptRule<UnnestRel, GroupingRel> {
  ProjectInsideGroupsRule() {
    super(
        ProjectInsideGroupsRule::new,
        "ProjectInsideGroupsRule",
        UnnestRel.class,
        GroupingRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(UnnestRel top, GroupingRel input, Resolver resolver) {
    if (!(top.step() instanceof Flatten flatten) || InsideGroups.groupOf(input.written()) == null) {
      return null;
    }
    List<Step> steps = InsideGroups.stepsOf(flatten.value(), resolver.variablesAreFixed());
    return steps.size() == 1
            && steps.get(0) instanceof Project project
            && !project.dropsNulls()
            && !project.traits().has(Traits.Flag.NUMBERED_FIELD)
            && !InsideGroups.readsResults(project, input.input().fields())
        ? resolver.then(input, new ProjectEach(project, flatten), top.location())
        : null;
  }
}
