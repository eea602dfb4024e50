package dev.spar.core.function;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.Source;
import dev.spar.core.step.Evaluate;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose work can be left to the call that consumes its value, to join that call's
 * chain.
 */
public interface Chainable {
  /**
   * Its value, or a pure {@link Plan} for it, which the caller must extend or run before any
   * effect.
   */
  @Nullable Object evalChain(Context context);

  /** What a function returned, with a source or plan run now unless it is worth extending. */
  static @Nullable Object started(@Nullable Object result, Context context, Location location) {
    if (result instanceof Number || result instanceof String) {
      return result;
    }
    Object value = result instanceof Source source ? new Plan.Scan(source, location) : result;
    if (value instanceof Plan plan && !(plan.isPure() && Plans.isWorthPlanning(plan, context))) {
      return Plans.run(plan, context);
    }
    return value;
  }

  /** The value that {@link #evalChain}'s result stands for. */
  static @Nullable Object finish(@Nullable Object value, Context context, Location location) {
    try {
      if (value instanceof Number || value instanceof String || !(value instanceof Plan plan)) {
        return value;
      }
      Object result = Plans.run(Plans.withReaders(plan, plan.location(), context), context);
      return result instanceof Seq values
              && plan instanceof Plan.Apply last
              && last.step() instanceof Evaluate
          ? Evaluate.whole(values)
          : result;
    } catch (SplException e) {
      throw e.at(location);
    }
  }
}
