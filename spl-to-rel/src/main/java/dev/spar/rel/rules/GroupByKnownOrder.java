package dev.spar.rel.rules;

import dev.spar.core.expr.Traits;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortKey;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.Calls;
import dev.spar.rel.liveness.PlanFields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups runs of neighbours where the members are known to ascend by the keys. Safe because equal
 * keys are then adjacent, and the runs come both in key order and in order of first appearance.
 */
final class GroupByKnownOrder implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind == Kind.GROUP || kind == Kind.AGGREGATE;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    Step step = top.step();
    Grouping by = Kind.groupingOf(step);
    if (by == null
        || by.kind() == Grouping.Kind.NUMBERED
        || by.fields().isEmpty()
        || !step.isPure()) {
      return null;
    }
    List<String> order = orderOf(top.input());
    List<MemberExpr> keys = by.keys();
    for (int i = 0; i < keys.size(); i++) {
      if (i >= order.size()
          || keys.get(i).traits().has(Traits.Flag.NUMBERED_FIELD)
          || !order.get(i).equals(Calls.fieldOf(keys.get(i), order))) {
        return null;
      }
    }
    return top.input()
        .then(
            regrouped(step, new Grouping(by.fields(), Grouping.Kind.ADJACENT, by.dropsNull())),
            top.location());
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

  /** The fields by which a plan's members ascend, nulls first. */
  private static List<String> orderOf(Plan plan) {
    if (!(plan instanceof Plan.Apply apply)) {
      return plan instanceof Plan.Scan scan ? scan.source().order() : List.of();
    } else if (apply.step() instanceof Select filter && filter.isPure()) {
      return orderOf(apply.input());
    }
    List<String> order = new ArrayList<>();
    if (apply.step() instanceof Sort sort && sort.isPure() && sort.keys().locale() == null) {
      List<String> fields = PlanFields.of(apply.input());
      for (SortKey key : sort.keys().keys()) {
        String field = Calls.fieldOf(key.value(), fields);
        if (field == null || key.direction() != Direction.ASCENDING) {
          break;
        }
        order.add(field);
      }
    }
    return order;
  }
}
