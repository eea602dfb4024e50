package dev.spar.rel.planner;

import dev.spar.core.expr.Context;
import dev.spar.core.job.Settings;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Planner;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.algebra.ScanRel;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.liveness.FieldPruning;
import dev.spar.rel.physical.DynamicFilters;
import dev.spar.rel.physical.KeyRanges;
import dev.spar.rel.physical.UnreadOrders;
import dev.spar.rel.rules.Optimizer;
import java.util.stream.IntStream;

/**
 * The planner of a job. A script's plan goes through Calcite if its shape promises a gain, since
 * loading Calcite takes longer than most scripts run. Then every plan, SQL's too, gets its dynamic
 * filters, key ranges and choice of fields.
 */
public final class ScriptPlanner implements Planner {
  @Override
  public Plan optimise(Plan written, Context context, boolean atOnce) {
    return optimise(written, context, atOnce, context.job().isExplaining());
  }

  /**
   * @param estimates whether every node must have an estimate
   */
  public Plan optimise(Plan written, Context context, boolean atOnce, boolean estimates) {
    boolean variablesAreFixed = atOnce && written.isPure();
    Plan plan = UnreadOrders.apply(rewritten(written, context, variablesAreFixed, estimates));
    return FieldPruning.of(KeyRanges.apply(DynamicFilters.place(plan), variablesAreFixed), context);
  }

  /** The plan of a script that has ended, after the rules alone, for a query to build on. */
  public static Plan rewritten(Plan written, Context context) {
    return written instanceof Plan.Scan
            || context.job().settings().planning() == Settings.Planning.NEVER
        ? written
        : rewritten(written, context, written.isPure(), context.job().isExplaining());
  }

  private static Plan rewritten(
      Plan written, Context context, boolean variablesAreFixed, boolean estimates) {
    Plan plan = withDimensionsAsInputs(written, context);
    if (plan.estimate() == Plan.NO_ESTIMATE
        && (context.job().settings().planning() == Settings.Planning.ALWAYS
            || estimates
            || PlanShapes.mayGain(plan, context, variablesAreFixed))) {
      plan = ThroughCalcite.optimised(plan, context, variablesAreFixed, estimates);
    }
    return plan;
  }

  /** Whether the plan goes through Calcite in a run that is not being explained. */
  public static boolean usesCalcite(Plan written, Context context, boolean atOnce) {
    return written.estimate() != Plan.NO_ESTIMATE
        || PlanShapes.mayGain(
            withDimensionsAsInputs(written, context), context, atOnce && written.isPure());
  }

  private static Plan withDimensionsAsInputs(Plan plan, Context context) {
    Plan node =
        plan.withInputs(
            plan.inputs().stream().map(input -> withDimensionsAsInputs(input, context)).toList());
    if (node instanceof Plan.Combine join) {
      return FieldPruning.withLargeLookupsApart(join, context);
    }
    return node instanceof Plan.Apply apply ? LookupJoin.of(apply) : node;
  }

  /** Apart, so that verifying the planner loads no Calcite class. */
  private static final class ThroughCalcite {
    static Plan optimised(
        Plan plan, Context context, boolean variablesAreFixed, boolean estimates) {
      return estimated(Optimizer.optimize(plan, context, variablesAreFixed), estimates);
    }

    /** An estimate may take a sample of a file, so only the inputs of joins get one unasked. */
    private static Plan estimated(ScriptRel node, boolean wanted) {
      boolean joins =
          NodeKind.of(node.written()) == NodeKind.HASH_JOIN && PlanShapes.holdsFile(node.written());
      Plan plan =
          node instanceof ScanRel
              ? node.written()
              : node.written()
                  .withInputs(
                      IntStream.range(0, node.getInputs().size())
                          .mapToObj(i -> estimated(node.input(i), wanted || joins))
                          .toList());
      return wanted
          ? plan.withEstimate(node.getCluster().getMetadataQuery().getRowCount(node))
          : plan;
    }
  }
}
