package dev.spar.rel.physical;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.CountDistinct;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.expr.Name;
import dev.spar.core.group.Distinct;
import dev.spar.core.group.Group;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.Length;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.group.Total;
import dev.spar.core.loop.Conditions;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.List;

/**
 * Leaves groups unsorted where they are only filtered and then counted or totalled. Safe because no
 * expression on the way sees a member's place, and the aggregates give the same in any order, the
 * last digits of a float aside.
 */
public final class UnreadOrders {
  /** What the reader of a node could tell of its order. */
  private enum Need {
    ORDER,
    /** Only which of several equal values comes first. */
    TIES,
    NOTHING
  }

  private UnreadOrders() {}

  public static Plan apply(Plan plan) {
    return apply(plan, Need.ORDER);
  }

  private static Plan apply(Plan plan, Need need) {
    Need below = plan instanceof Plan.Apply apply ? needOf(apply.step(), need) : Need.ORDER;
    Plan node = plan.withInputs(plan.inputs().stream().map(input -> apply(input, below)).toList());
    return need != Need.ORDER && node instanceof Plan.Apply apply && apply.step().isPure()
        ? apply.withStep(unsorted(apply.step(), need))
        : node;
  }

  private static Need needOf(Step step, Need above) {
    if (!step.expressions().stream().allMatch(Conditions::isSelfContained)) {
      return Need.ORDER;
    } else if (step instanceof Total total) {
      return needOf(List.of(total.aggregate()));
    } else if (step instanceof Groups all && all.by().fields().isEmpty()) {
      return needOf(all.aggregates());
    }
    return step instanceof Length ? Need.NOTHING : step instanceof Select ? above : Need.ORDER;
  }

  private static Need needOf(List<Aggregate> aggregates) {
    Need need = Need.NOTHING;
    for (Aggregate each : aggregates) {
      if ((each instanceof Max || each instanceof Min)
          && each.arguments().get(0).expr() instanceof Name) {
        need = Need.TIES;
      } else if (!(each instanceof Count
          || each instanceof CountDistinct
          || each instanceof Sum
          || each instanceof Avg)) {
        return Need.ORDER;
      }
    }
    return need;
  }

  private static Step unsorted(Step step, Need need) {
    if (step instanceof Groups groups) {
      return groups.inAnyOrder();
    } else if (step instanceof SpillingGroups spilling) {
      return new SpillingGroups(spilling.groups().inAnyOrder());
    } else if (need == Need.NOTHING && step instanceof Distinct distinct) {
      return new Distinct(firstSeen(distinct.by()));
    } else if (need == Need.NOTHING && step instanceof Group group) {
      return new Group(firstSeen(group.by()), group.yields(), group.positions(), group.streams());
    }
    return step;
  }

  private static Grouping firstSeen(Grouping by) {
    return by.kind() == Grouping.Kind.SORTED
        ? new Grouping(by.fields(), Grouping.Kind.FIRST_SEEN, by.dropsNull())
        : by;
  }
}
