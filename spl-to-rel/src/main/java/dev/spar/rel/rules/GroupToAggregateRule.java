package dev.spar.rel.rules;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.First;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.Total;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Project;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.InsideGroups;
import dev.spar.rel.resolve.Resolver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates in one pass, in place of building groups that are only summed up: {@code
 * group(k;~.sum(v))} and {@code group(k).new(k,~.count())}. Safe because no group is empty, the
 * very same aggregates meet the same members, and no argument depends on its loop. The members must
 * be records of one structure, or a name could fall back on a field of the group's first member.
 */
final class GroupToAggregateRule extends ScriptRule<ScriptRel, ScriptRel> {
  GroupToAggregateRule() {
    super(GroupToAggregateRule::new, "GroupToAggregateRule", ScriptRel.class, ScriptRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(ScriptRel top, ScriptRel input, Resolver resolver) {
    Step summed = null;
    ScriptRel members = input;
    Group group = InsideGroups.groupOf(input.written());
    if (top.step() instanceof GroupTable table) {
      summed = summed(table.by(), table.values(), table.layout(), members.fields(), resolver);
    } else if (group != null
        && top.step() instanceof Project project
        && !project.derives()
        && !project.dropsNulls()) {
      members = input.input();
      // Like new, it gives no key, and an empty table for no groups.
      summed =
          InsideGroups.readsResults(project, members.fields())
              ? null
              : summed(
                  group.by(),
                  project.fields(),
                  new GroupLayout(true, true),
                  members.fields(),
                  resolver);
    }
    return summed == null ? null : resolver.then(members, summed, top.location());
  }

  private static @Nullable Step summed(
      Grouping by,
      List<NamedExpr> values,
      GroupLayout layout,
      List<String> fields,
      Resolver resolver) {
    if (by.kind() == Grouping.Kind.NUMBERED
        || by.fields().isEmpty()
        || values.isEmpty()
        || fields.isEmpty()
        || !Loops.arePure(by.keys())) {
      return null;
    }
    List<NamedAggregate> aggregates = new ArrayList<>();
    for (NamedExpr field : values) {
      MemberExpr value = field.value();
      Aggregate aggregate = value == null ? null : aggregateOf(value, fields, resolver);
      if (value == null || aggregate == null) {
        return null;
      }
      aggregates.add(new NamedAggregate(AggregateExpr.standingFor(aggregate, value), field.name()));
    }
    return new Groups(by, aggregates, layout);
  }

  private static @Nullable Aggregate aggregateOf(
      MemberExpr value, List<String> fields, Resolver resolver) {
    if (ExprAnalysis.fieldOf(value, fields) != null) {
      return value.traits().has(Traits.Flag.NUMBERED_FIELD) ? null : new First(value);
    }
    List<Step> steps = InsideGroups.stepsOf(value, resolver.variablesAreFixed());
    Step only = steps.size() == 1 ? steps.get(0) : null;
    if (only instanceof Length) {
      return new Count(value.derived(Length.class, () -> new Constant(Location.of("1"), 1)));
    }
    return only instanceof Total total
            && !total.aggregate().readsMembers()
            && ExprAnalysis.areMovable(total.expressions())
        ? total.aggregate()
        : null;
  }
}
