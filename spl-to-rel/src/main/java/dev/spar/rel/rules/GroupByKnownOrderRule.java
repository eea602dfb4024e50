package dev.spar.rel.rules;

import dev.spar.core.group.Group;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.GroupingRel;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.resolve.Resolver;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups runs of neighbours where the members are known to ascend by the keys. Safe because equal
 * keys are then adjacent, and the runs come both in key order and in order of first appearance.
 */
final class GroupByKnownOrderRule extends ScriptRule<GroupingRel, ScriptRel> {
  GroupByKnownOrderRule() {
    super(GroupByKnownOrderRule::new, "GroupByKnownOrderRule", GroupingRel.class, ScriptRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(GroupingRel top, ScriptRel input, Resolver resolver) {
    Step step = Objects.requireNonNull(top.step());
    Grouping by = NodeKind.groupingOf(step);
    if (by == null
        || by.isOrdered()
        || by.kind() == Grouping.Kind.NUMBERED
        || !step.isPure()
        || !Metadata.ascendsBy(input, top.keys())) {
      return null;
    }
    Grouping runs = new Grouping(by.fields(), Grouping.Kind.ADJACENT, by.dropsNull());
    return resolver.then(input, regrouped(step, runs), top.location());
  }

  private static Step regrouped(Step step, Grouping runs) {
    if (step instanceof Group group) {
      return new Group(runs, group.yields(), group.positions(), group.streams());
    } else if (step instanceof GroupTable table) {
      return new GroupTable(runs, table.values(), table.layout(), table.streams());
    }
    Groups groups = (Groups) step;
    return new Groups(runs, groups.values(), groups.layout());
  }
}
