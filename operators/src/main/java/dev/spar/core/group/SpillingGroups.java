package dev.spar.core.group;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;

/**
 * {@code cs.groupx}: like {@link Groups}, but it also spills the values that aggregates such as
 * {@code median} hold, at the price of holding rows until it knows whether it must.
 */
public record SpillingGroups(Groups groups) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return groups.by().isOrdered()
        ? groups.open(input, run)
        : new SpillingAggregator(groups, input, true, run);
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
