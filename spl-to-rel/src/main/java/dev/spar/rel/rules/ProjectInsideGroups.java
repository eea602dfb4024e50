package dev.spar.rel.rules;

import dev.spar.core.expr.Traits;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Flatten;
import dev.spar.core.step.Project;
import dev.spar.core.step.ProjectEach;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.PlanFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does {@code conj(~.new(..))} or {@code conj(~.derive(..))} in one pass. Safe because each field
 * is still evaluated in a loop over its own group, so neighbours end where the group does, and no
 * field reads the records that are being made.
 */
final class ProjectInsideGroups implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.UNNEST;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (!(top.step() instanceof Flatten flatten) || InsideGroups.groupOf(top.input()) == null) {
      return null;
    }
    List<Step> steps = InsideGroups.stepsOf(flatten.value(), setting);
    return steps.size() == 1
            && steps.get(0) instanceof Project project
            && !project.dropsNulls()
            && !project.traits().has(Traits.Flag.NUMBERED_FIELD)
            && !InsideGroups.readsResults(project, PlanFields.of(top.input().inputs().get(0)))
        ? top.input().then(new ProjectEach(project, flatten), top.location())
        : null;
  }
}
