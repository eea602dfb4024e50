package dev.spar.rel.planner;

import dev.spar.core.expr.Context;
import dev.spar.core.job.Settings;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Planner;
import dev.spar.rel.algebra.Kind;
import dev.spar.rel.liveness.FieldPruning;
import dev.spar.rel.rules.Rewrite;

/**
 * The planner of a job: rules, then pruning. Loading Calcite takes longer than most scripts run, so
 * a plan to which no rule applies is not lowered, unless every plan is to be.
 */
public final class ScriptPlanner implements Planner {
  @Override
  public Plan optimise(Plan plan, Context context, boolean atOnce) {
    boolean variablesAreFixed = atOnce && plan.isPure();
    boolean lowers =
        context.job().settings().planning() == Settings.Planning.ALWAYS
            || context.job().isExplaining()
            || anyRuleApplies(plan, new Rewrite.Setting(context, variablesAreFixed), true);
    return FieldPruning.of(
        lowers
            ? Lowering.rewritten(plan, new Rewrite.Setting(context, variablesAreFixed))
            : narrowed(plan, new Rewrite.Setting(context, variablesAreFixed)),
        context);
  }

  /** Telling sources their key ranges leaves the plan's shape as it is, so it needs no search. */
  private static Plan narrowed(Plan plan, Rewrite.Setting setting) {
    if (!(plan instanceof Plan.Apply top)) {
      return plan;
    }
    Plan input = narrowed(top.input(), setting);
    Plan better =
        Rewrite.NARROWING.startsAt(Kind.of(top)) ? Rewrite.NARROWING.apply(top, setting) : null;
    return better != null
        ? better
        : input == top.input() ? plan : input.then(top.step(), top.location());
  }

  /**
   * @param onTrunk whether {@link #narrowed} reaches it, which stops at a join
   */
  private static boolean anyRuleApplies(Plan plan, Rewrite.Setting setting, boolean onTrunk) {
    for (Plan input : plan.inputs()) {
      if (anyRuleApplies(input, setting, onTrunk && plan instanceof Plan.Apply)) {
        return true;
      }
    }
    if (plan instanceof Plan.Apply top) {
      Kind kind = Kind.of(top);
      for (Rewrite rewrite : Rewrite.ALL) {
        if (!(onTrunk && rewrite == Rewrite.NARROWING)
            && rewrite.startsAt(kind)
            && rewrite.apply(top, setting) != null) {
          return true;
        }
      }
    }
    return false;
  }
}
