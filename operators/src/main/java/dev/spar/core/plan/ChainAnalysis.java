package dev.spar.core.plan;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;

/**
 * What is known about the code that will get a plan's result. A job finds it among its services.
 */
public interface ChainAnalysis {
  /** Whether a cell may hold its plan, for the one cell that reads it to extend or run. */
  boolean mayDefer(int cell, Context context);

  /** Whether a cell's value is the script's result, and nothing runs after it. */
  boolean endsScript(int cell, Context context);

  /**
   * A plan that knows what the script can do with its result.
   *
   * @param origin the call whose value is the script's only way to the plan's members
   */
  Plan withReaders(Plan plan, Location origin, Context context);
}
