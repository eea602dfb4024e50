package dev.spar.rel.lower;

import dev.spar.core.expr.Context;
import dev.spar.core.job.Settings;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Planner;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.fields.Pruning;
import dev.spar.rel.rules.Rewrite;

/**
 * The planner of a job: rules, then pruning. Loading Calcite takes longer than most scripts run, so
 * a plan to which no rule applies is not lowered, unless every plan is to be.
 */
public final class Optimiser implements Planner {
  @Override
  public Plan optimise(Plan plan, Context context, boolean atOnce) {
    boolean variablesAreFixed = atOnce && plan.isPure();
    boolean lowers =
        context.job().settings().planning() == Settings.Planning.ALWAYS
            || context.job().isExplaining()
            || anyRuleApplies(plan, new Rewrite.Setting(context, variablesAreFixed));
    return Pruning.of(
        lowers ? Lowering.rewritten(plan, new Rewrite.Setting(context, variablesAreFixed)) : plan,
        context);
  }

  private static boolean anyRuleApplies(Plan plan, Rewrite.Setting setting) {
    for (Plan input : plan.inputs()) {
      if (anyRuleApplies(input, setting)) {
        return true;
      }
    }
    if (plan instanceof Plan.Apply top) {
      Kind kind = Kind.of(top);
      for (Rewrite rewrite : Rewrite.ALL) {
        if (rewrite.startsAt(kind) && rewrite.apply(top, setting) != null) {
          return true;
        }
      }
    }
    return false;
  }
}
