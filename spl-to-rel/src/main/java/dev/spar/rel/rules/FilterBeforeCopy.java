package dev.spar.rel.rules;

import dev.spar.core.expr.Traits;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Total;
import dev.spar.core.join.Keep;
import dev.spar.core.join.Lookup;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import dev.spar.rel.liveness.PlanFields;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Filters before a {@code derive} or {@code join} whose new fields the condition does not read.
 * Safe because such a step keeps every member, and its copy has the same values. It gives a table
 * where the filter gives a sequence, and null for no members, so only a summary to which both are
 * the same may follow.
 */
final class FilterBeforeCopy implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.AGGREGATE;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (!givesNullForNothing(top.step())
        || !(top.input() instanceof Plan.Apply middle && middle.step() instanceof Select filter)
        || !(middle.input() instanceof Plan.Apply copy)) {
      return null;
    }
    List<NamedExpr> added = addedBy(copy.step());
    Traits condition = filter.traits();
    boolean safe =
        added != null
            && copy.step().isPure()
            && Calls.areMovable(copy.step().expressions())
            && Calls.isMovable(filter.condition())
            && !condition.has(Traits.Flag.MEMBER)
            && !condition.and(copy.step().traits()).has(Traits.Flag.NUMBERED_FIELD)
            && NamedExpr.values(added).size() == added.size()
            && Collections.disjoint(condition.names(), NamedExpr.names(added, null))
            && !PlanFields.of(copy.input()).isEmpty();
    return safe
        ? copy.input()
            .then(filter, middle.location())
            .then(copy.step(), copy.location())
            .then(top.step(), top.location())
        : null;
  }

  private static boolean givesNullForNothing(Step step) {
    return step instanceof Groups groups
        ? !groups.layout().keepsEmpty()
        : step instanceof Total total && total.aggregate().ofNothing() == null;
  }

  /** The fields that a step adds to a copy of every member, or null if it does anything else. */
  private static @Nullable List<NamedExpr> addedBy(Step step) {
    if (step instanceof Project project) {
      return project.derives() && !project.dropsNulls() ? project.fields() : null;
    }
    return step instanceof Lookup lookup && lookup.keep() == Keep.ALL && lookup.original() == null
        ? lookup.sections().stream().flatMap(section -> section.fields().stream()).toList()
        : null;
  }
}
