package dev.spar.rel.rules;

import java.util.List;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;

/** Turns subqueries into joins, and moves conditions as near to the scans as they can go. */
public final class Rewrites {
  private Rewrites() {}

  /**
   * @param mayReorder whether the query promises no order, so that its joins may go in any
   */
  public static RelNode apply(RelNode query, boolean mayReorder) {
    RelNode pushed = pushConditions(Subqueries.remove(query));
    RelNode ordered = mayReorder ? JoinOrder.apply(pushed) : pushed;
    return ordered.equals(pushed) ? pushed : pushConditions(ordered);
  }

  private static RelNode pushConditions(RelNode rel) {
    return run(
        rel,
        List.of(
            CoreRules.FILTER_INTO_JOIN,
            CoreRules.JOIN_CONDITION_PUSH,
            CoreRules.FILTER_PROJECT_TRANSPOSE,
            CoreRules.FILTER_SET_OP_TRANSPOSE,
            CoreRules.FILTER_MERGE));
  }

  public static boolean has(RelNode rel, Class<? extends RelNode> kind) {
    return kind.isInstance(rel) || rel.getInputs().stream().anyMatch(input -> has(input, kind));
  }

  public static RelNode run(RelNode rel, List<RelOptRule> rules) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleCollection(rules).build(),
            null,
            true,
            null,
            RelOptCostImpl.FACTORY);
    planner.setRoot(rel);
    return planner.findBestExp();
  }
}
