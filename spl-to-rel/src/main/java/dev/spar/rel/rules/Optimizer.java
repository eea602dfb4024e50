package dev.spar.rel.rules;

import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.metadata.Metadata;
import dev.spar.rel.resolve.Resolver;
import java.util.List;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rex.RexBuilder;
import org.jspecify.annotations.Nullable;

/** The rules that each language's nodes go through, in order. */
public final class Optimizer {
  /** From the bottom up, so that a source is offered each step before a rule changes that step. */
  private static final HepProgram SCRIPT_RULES =
      HepProgram.builder()
          .addMatchOrder(HepMatchOrder.BOTTOM_UP)
          .addRuleCollection(
              List.of(
                  new AbsorbIntoSourceRule(),
                  new JoinInDatabaseRule(),
                  new FilterIntoCrossJoinRule(),
                  new PrefilterRule(),
                  new SortToTopRule(),
                  new FlattenValuesRule(),
                  new TopOfEachGroupRule(),
                  new ProjectInsideGroupsRule(),
                  new GroupToAggregateRule(),
                  new GroupByKnownOrderRule()))
          .build();

  /** Apart, so that planning a script loads no stock rule. */
  private static final class SqlRules {
    /** Calcite's own would pass a rollup too, whose total of no rows would escape the filter. */
    static final RelOptRule FILTER_BELOW_GROUPS =
        FilterAggregateTransposeRule.Config.DEFAULT
            .withOperandSupplier(
                filter ->
                    filter
                        .operand(Filter.class)
                        .oneInput(
                            groups ->
                                groups
                                    .operand(Aggregate.class)
                                    .predicate(aggregate -> !aggregate.hasEmptyGroup())
                                    .anyInputs()))
            .toRule();

    /** Not from {@code CoreRules}, which would make all of Calcite's. */
    static final List<RelOptRule> PUSH_CONDITIONS =
        List.of(
            FilterIntoJoinRuleConfig.DEFAULT.toRule(),
            JoinConditionPushRuleConfig.DEFAULT.toRule(),
            FilterProjectTransposeRule.Config.DEFAULT.toRule(),
            FILTER_BELOW_GROUPS,
            FilterSetOpTransposeRule.Config.DEFAULT.toRule(),
            FilterMergeRule.Config.DEFAULT.toRule());
  }

  private static final RexBuilder SCRIPT_REX = new RexBuilder(SqlTypes.newFactory());

  private Optimizer() {}

  /**
   * The best nodes for a script's plan.
   *
   * @param variablesAreFixed whether no cell or variable can change while the plan runs
   */
  public static ScriptRel optimize(Plan plan, Context context, boolean variablesAreFixed) {
    RelOptCluster cluster =
        RelOptCluster.create(planner(HepProgram.builder().build(), null), SCRIPT_REX);
    cluster.setMetadataQuerySupplier(Metadata::forScript);
    Resolver resolver = new Resolver(cluster, context, variablesAreFixed);
    return (ScriptRel) run(resolver.resolve(plan), SCRIPT_RULES, resolver);
  }

  /**
   * The best nodes for a query: subqueries become joins, conditions move towards the scans, and
   * joins are ordered by their cost.
   *
   * @param mayReorder whether the query promises no order, so that its joins may go in any
   */
  public static RelNode optimize(RelNode query, boolean mayReorder) {
    RelNode pushed = pushConditions(Subqueries.remove(query));
    return RollUpGroupsRule.apply(mayReorder ? pushConditions(JoinOrder.apply(pushed)) : pushed);
  }

  private static RelNode pushConditions(RelNode rel) {
    return run(rel, SqlRules.PUSH_CONDITIONS);
  }

  public static boolean has(RelNode rel, Class<? extends RelNode> kind) {
    return kind.isInstance(rel) || rel.getInputs().stream().anyMatch(input -> has(input, kind));
  }

  public static RelNode run(RelNode rel, List<RelOptRule> rules) {
    return run(rel, HepProgram.builder().addRuleCollection(rules).build(), null);
  }

  private static RelNode run(RelNode rel, HepProgram rules, @Nullable Resolver resolver) {
    HepPlanner planner = planner(rules, resolver);
    planner.setRoot(rel);
    return planner.findBestExp();
  }

  /** It keeps equal nodes apart, since two that look alike may differ in their effects. */
  private static HepPlanner planner(HepProgram rules, @Nullable Resolver resolver) {
    return new HepPlanner(
        rules,
        resolver == null ? null : Contexts.of(resolver),
        /* noDag= */ true,
        null,
        RelOptCostImpl.FACTORY);
  }
}
