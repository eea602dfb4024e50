package dev.spar.rel.plugin;

import dev.spar.rel.rules.RuleConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.rules.SubstitutionRule;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/** The rules that Spar adds to the host's planner. */
final class SparRules {
  private static final List<RelOptRule> RULES =
      List.of(
          rule(
              "SparTableScanRule",
              top -> top.operand(SparTable.Scan.class).noInputs(),
              call -> new SparQuery(call.rel(0), call.<SparTable.Scan>rel(0).source, List.of())),
          rule(
              "SparFunctionScanRule",
              top -> top.operand(LogicalTableFunctionScan.class).noInputs(),
              call -> expanded(call.rel(0))),
          over(LogicalFilter.class, SparRules::filtered),
          over(LogicalProject.class, SparRules::projected),
          over(
              LogicalAggregate.class,
              (groups, input) ->
                  HostSemantics.allow(groups)
                      ? new SparQuery(
                          LogicalAggregate.create(
                              input,
                              List.of(),
                              groups.getGroupSet(),
                              null,
                              groups.getAggCallList()))
                      : null),
          over(
              LogicalSort.class,
              (sort, input) ->
                  HostSemantics.allow(sort)
                      ? new SparQuery(sort.copy(sort.getTraitSet(), List.of(input)))
                      : null),
          RuleConfig.of(
                  ToEnumerable::new,
                  "SparToEnumerableRule",
                  top -> top.operand(SparQuery.class).noInputs())
              .toRule());

  private SparRules() {}

  static void addTo(RelOptPlanner planner) {
    RULES.forEach(planner::addRule);
  }

  private static @Nullable RelNode expanded(TableFunctionScan scan) {
    SparTableFunction script = SparTableFunction.of(scan.getCall());
    if (script == null || RexUtil.containsCorrelation(scan.getCall())) {
      return null;
    }
    RexCall call = (RexCall) scan.getCall();
    return new SparQuery(scan, script.tableFor(call), call.getOperands());
  }

  private static @Nullable RelNode filtered(LogicalFilter filter, SparQuery input) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    Map<Boolean, List<RexNode>> terms =
        RelOptUtil.conjunctions(filter.getCondition()).stream()
            .collect(Collectors.partitioningBy(HostSemantics::allow));
    List<RexNode> taken = Objects.requireNonNull(terms.get(true));
    List<RexNode> left = Objects.requireNonNull(terms.get(false));
    if (taken.isEmpty()) {
      return null;
    }
    RelNode query =
        new SparQuery(
            filter.copy(filter.getTraitSet(), input, RexUtil.composeConjunction(rex, taken)));
    return left.isEmpty()
        ? query
        : filter.copy(filter.getTraitSet(), query, RexUtil.composeConjunction(rex, left));
  }

  /** If the host must compute a value, Spar still leaves out the columns that none needs. */
  private static @Nullable RelNode projected(LogicalProject project, SparQuery input) {
    List<RexNode> values = project.getProjects();
    if (values.isEmpty() || !project.getVariablesSet().isEmpty()) {
      return null;
    } else if (values.stream()
        .allMatch(value -> value instanceof RexInputRef || HostSemantics.allow(value))) {
      return new SparQuery(project.copy(project.getTraitSet(), List.of(input)));
    }
    List<Integer> read = RelOptUtil.InputFinder.bits(values, null).asList();
    List<Integer> used = read.isEmpty() ? List.of(0) : read;
    int width = input.getRowType().getFieldCount();
    if (used.size() == width
        || !project
            .getTraitSet()
            .simplify()
            .equals(project.getCluster().traitSetOf(Convention.NONE))) {
      return null;
    }
    List<RexInputRef> columns =
        used.stream().map(column -> RexInputRef.of(column, input.getRowType())).toList();
    RelNode narrow =
        new SparQuery(
            LogicalProject.create(input, List.of(), columns, (List<String>) null, Set.of()));
    return project.copy(
        project.getTraitSet(),
        narrow,
        RexUtil.apply(Mappings.target(used, width), values),
        project.getRowType());
  }

  private static <T extends RelNode> RelOptRule over(
      Class<T> kind, BiFunction<T, SparQuery, @Nullable RelNode> rewrite) {
    return rule(
        "Spar" + kind.getSimpleName() + "Rule",
        top -> top.operand(kind).oneInput(input -> input.operand(SparQuery.class).noInputs()),
        call -> rewrite.apply(call.rel(0), call.rel(1)));
  }

  private static RelOptRule rule(
      String name,
      RelRule.OperandTransform operands,
      Function<RelOptRuleCall, @Nullable RelNode> rewrite) {
    return RuleConfig.of(config -> new Replacement(config, rewrite), name, operands).toRule();
  }

  /** The planner drops the node that it replaces, so no node is taken over twice. */
  private static final class Replacement extends RelRule<RuleConfig> implements SubstitutionRule {
    private final Function<RelOptRuleCall, @Nullable RelNode> rewrite;

    Replacement(RuleConfig config, Function<RelOptRuleCall, @Nullable RelNode> rewrite) {
      super(config);
      this.rewrite = rewrite;
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      RelNode better = rewrite.apply(call);
      if (better != null) {
        call.transformTo(better);
      }
    }

    @Override
    public boolean autoPruneOld() {
      return true;
    }
  }

  private static final class ToEnumerable extends RelRule<RuleConfig> {
    ToEnumerable(RuleConfig config) {
      super(config);
    }

    @Override
    public void onMatch(RelOptRuleCall call) {
      call.transformTo(new SparToEnumerableConverter(call.rel(0)));
    }
  }
}
