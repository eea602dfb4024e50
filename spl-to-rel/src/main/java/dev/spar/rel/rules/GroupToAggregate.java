package dev.spar.rel.rules;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.First;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Layout;
import dev.spar.core.group.Length;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.Total;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Project;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import dev.spar.rel.liveness.PlanFields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates in one pass, in place of building groups that are only summed up: {@code
 * group(k;~.sum(v))} and {@code group(k).new(k,~.count())}. Safe because no group is empty, the
 * very same aggregates meet the same members, and no argument depends on its loop. The members must
 * be records of one structure, or a name could fall back on a field of the group's first member.
 */
final class GroupToAggregate implements Rewrite {
  /** What {@code new} gives: no key, and an empty table for no groups. */
  private static final Layout AS_NEW = new Layout(true, true);

  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.GROUP || kind == Kind.ORDERED_GROUP || kind == Kind.PROJECT;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (top.step() instanceof GroupTable table) {
      return summed(top, table.by(), table.values(), table.layout(), setting);
    }
    Group group = InsideGroups.groupOf(top.input());
    return group != null
            && top.step() instanceof Project project
            && !project.derives()
            && !project.dropsNulls()
            && !InsideGroups.readsResults(project, PlanFields.of(top.input().inputs().get(0)))
        ? summed(
            new Plan.Apply(top.input().inputs().get(0), group, top.location()),
            group.by(),
            project.fields(),
            AS_NEW,
            setting)
        : null;
  }

  private static @Nullable Plan summed(
      Plan.Apply grouping, Grouping by, List<NamedExpr> values, Layout layout, Setting setting) {
    if (by.kind() == Grouping.Kind.NUMBERED
        || by.fields().isEmpty()
        || values.isEmpty()
        || !Loops.arePure(by.keys())) {
      return null;
    }
    List<String> fields = PlanFields.of(grouping.input());
    List<NamedAggregate> aggregates = new ArrayList<>();
    for (NamedExpr field : values) {
      MemberExpr value = field.value();
      Aggregate aggregate =
          value == null || fields.isEmpty() ? null : aggregateOf(value, fields, setting);
      if (value == null || aggregate == null) {
        return null;
      }
      aggregates.add(new NamedAggregate(AggregateExpr.standingFor(aggregate, value), field.name()));
    }
    return grouping.input().then(new Groups(by, aggregates, layout), grouping.location());
  }

  private static @Nullable Aggregate aggregateOf(
      MemberExpr value, List<String> fields, Setting setting) {
    if (Calls.fieldOf(value, fields) != null) {
      return value.traits().has(Traits.Flag.NUMBERED_FIELD) ? null : new First(value);
    }
    List<Step> steps = InsideGroups.stepsOf(value, setting);
    Step only = steps.size() == 1 ? steps.get(0) : null;
    if (only instanceof Length) {
      return new Count(
          value.derived(Length.class, () -> new Constant(new Location("", "", "1", 0, 1), 1)));
    }
    return only instanceof Total total
            && !total.aggregate().readsMembers()
            && Calls.areMovable(total.expressions())
        ? total.aggregate()
        : null;
  }
}
