package dev.spar.rel.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.mapping.Mappings;
import org.jspecify.annotations.Nullable;

/** Moves a filter, or the choice of columns that a projection makes, into a {@link PluginScan}. */
final class PushDown extends RelRule<PushDown.Pattern> {
  /** Calls that need nothing of the host application: not its parameters, functions or clock. */
  private static final Set<SqlKind> PUSHED =
      Set.of(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.SEARCH,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.CAST,
          SqlKind.LIKE);

  static final List<RelOptRule> RULES =
      List.of(
          rule(LogicalFilter.class),
          rule(LogicalProject.class),
          new Pattern(PushDown::logicalScan, "SplPhysicalScan", RelFactories.LOGICAL_BUILDER)
              .toRule());

  record Pattern(
      OperandTransform operandSupplier,
      @Nullable String description,
      RelBuilderFactory relBuilderFactory)
      implements RelRule.Config {
    @Override
    public RelOptRule toRule() {
      return new PushDown(this);
    }

    @Override
    public Pattern withOperandSupplier(OperandTransform operands) {
      return new Pattern(operands, description, relBuilderFactory);
    }

    @Override
    public Pattern withDescription(@Nullable String text) {
      return new Pattern(operandSupplier, text, relBuilderFactory);
    }

    @Override
    public Pattern withRelBuilderFactory(RelBuilderFactory factory) {
      return new Pattern(operandSupplier, description, factory);
    }
  }

  private PushDown(Pattern pattern) {
    super(pattern);
  }

  private static RelOptRule rule(Class<? extends RelNode> above) {
    return new Pattern(
            top -> top.operand(above).oneInput(PushDown::logicalScan),
            "SplPushDown:" + above.getSimpleName(),
            RelFactories.LOGICAL_BUILDER)
        .toRule();
  }

  private static Done logicalScan(OperandBuilder builder) {
    return builder.operand(PluginScan.class).trait(Convention.NONE).noInputs();
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    RelNode above = call.rel(0);
    PluginScan scan = call.rel(call.rels.length - 1);
    if (above instanceof PluginScan) {
      call.transformTo(scan.physical());
    } else if (above instanceof LogicalFilter filter) {
      pushFilter(filter, scan, call);
    } else if (above instanceof LogicalProject project && project.getVariablesSet().isEmpty()) {
      pushColumns(project, scan, call);
    }
  }

  private static void pushFilter(LogicalFilter filter, PluginScan scan, RelOptRuleCall call) {
    List<RexNode> pushed = new ArrayList<>(scan.filters);
    List<RexNode> kept = new ArrayList<>();
    Mappings.TargetMapping toTable =
        Mappings.target(scan.columns, scan.getTable().getRowType().getFieldCount()).inverse();
    for (RexNode term : RelOptUtil.conjunctions(filter.getCondition())) {
      if (!canPush(term)) {
        kept.add(term);
      } else if (!pushed.contains(RexUtil.apply(toTable, term))) {
        pushed.add(RexUtil.apply(toTable, term));
      }
    }
    if (pushed.size() > scan.filters.size()) {
      call.transformTo(
          call.builder()
              .push(scan.with(pushed, scan.columns))
              .filter(filter.getVariablesSet(), kept)
              .build());
    }
  }

  private static boolean canPush(RexNode node) {
    return node instanceof RexInputRef
        || node instanceof RexLiteral
        || (node.isA(PUSHED)
            && ((RexCall) node).getOperands().stream().allMatch(PushDown::canPush));
  }

  private static void pushColumns(LogicalProject project, PluginScan scan, RelOptRuleCall call) {
    List<Integer> read = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
    List<Integer> used = read.isEmpty() ? List.of(0) : read;
    if (used.size() < scan.columns.size()) {
      call.transformTo(
          call.builder()
              .push(scan.with(scan.filters, used.stream().map(scan.columns::get).toList()))
              .project(
                  RexUtil.apply(Mappings.target(used, scan.columns.size()), project.getProjects()),
                  project.getRowType().getFieldNames())
              .build());
    }
  }
}
