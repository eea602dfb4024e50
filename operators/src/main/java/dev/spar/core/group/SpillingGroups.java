package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;

/** {@code cs.groupx}: the records of a sorted {@link Groups}, however many there are. */
public record SpillingGroups(Groups groups) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return canSpill() ? new SpillingAggregator(groups, input, run) : groups.open(input, run);
  }

  /** Not if members must be evaluated in their own places, or in their own order. */
  private boolean canSpill() {
    for (Aggregate aggregate : groups.aggregates()) {
      Traits traits = Loops.traitsOf(aggregate.arguments());
      boolean placed =
          !traits.isPure()
              || traits.readsNeighbours()
              || traits.has(Traits.Flag.POSITION)
              || traits.has(Traits.Flag.OUTER_LOOP);
      if (placed && aggregate.readsMembers()) {
        return false;
      }
    }
    return groups.by().kind() == Grouping.Kind.SORTED;
  }

  @Override
  public List<MemberExpr> expressions() {
    return groups.expressions();
  }

  @Override
  public String toString() {
    return groups.by().describe("groupx", groups.values());
  }
}
