package dev.spar.runtime.chain;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.rel.liveness.ScriptReaders;
import dev.spar.runtime.interpret.Program;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the chains of a job's scripts. Only a job of which nothing but the result is
 * looked at has this service, for it leaves cells without their values and tables without fields.
 */
public final class Chains {
  /** Whether a cell may hold its plan, for the one cell that reads it to extend or run. */
  public static boolean mayDefer(Program program, int cell, Context context) {
    Outline outline = outline(program, context);
    return outline != null && outline.deferral(cell).holdsNow(context);
  }

  /** A plan that knows what the script can do with its result. */
  public static Plan withReaders(Plan plan, Program program, Context context) {
    Outline outline = outline(program, context);
    Location origin = plan.location();
    return outline == null || (plan instanceof Plan.Apply last && last.step().givesOneValue())
        ? plan
        : plan.then(
            new ScriptReaders(reach -> new ScriptFlow(outline, origin, reach).followAll()), origin);
  }

  private static @Nullable Outline outline(Program program, Context context) {
    Outline outline = context.job().service(Chains.class) == null ? null : program.outline();
    return outline != null && outline.isComplete() ? outline : null;
  }
}
