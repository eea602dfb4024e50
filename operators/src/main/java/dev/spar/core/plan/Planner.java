package dev.spar.core.plan;

import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Context;

/** Rewrites plans. A job finds it among its services. */
public interface Planner {
  /** A plan with the same result and the same effects. */
  Plan optimise(Plan plan, Context context);

  /** In a job that is being explained, lets it watch the operator that a node has opened. */
  default Operator observe(Plan node, Operator operator) {
    return operator;
  }
}
