package dev.spar.rel.planner;

import dev.spar.core.expr.Context;
import dev.spar.core.expr.Name;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.join.CrossJoin;
import dev.spar.core.join.Keep;
import dev.spar.core.join.LookupJoin;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.rel.algebra.NodeKind;
import dev.spar.rel.liveness.ExprAnalysis;
import dev.spar.rel.liveness.InsideGroups;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/** Tells, from the kinds of a plan's nodes, whether a rule or an estimate could improve it. */
final class PlanShapes {
  private PlanShapes() {}

  static boolean mayGain(Plan plan, Context context, boolean variablesAreFixed) {
    if (plan instanceof Plan.Scan || plan.estimate() != Plan.NO_ESTIMATE) {
      return false;
    }
    return (plan instanceof Plan.Apply top
            ? mayRewrite(top, context, variablesAreFixed)
            : NodeKind.of(plan) == NodeKind.HASH_JOIN && holdsFile(plan))
        || plan.inputs().stream().anyMatch(input -> mayGain(input, context, variablesAreFixed));
  }

  /** Whether a join holds an input that is not yet in memory, which its stream might thin out. */
  static boolean holdsFile(Plan join) {
    return join.inputs().stream().skip(1).anyMatch(input -> !input.isInMemory());
  }

  private static boolean mayRewrite(Plan.Apply top, Context context, boolean variablesAreFixed) {
    Step step = top.step();
    if (top.input() instanceof Plan.Scan scan
        && step.isPure()
        && scan.source().absorbing(step, context, variablesAreFixed) != null) {
      return true;
    }
    Plan input = belowFilters(top.input());
    Grouping by = NodeKind.groupingOf(step);
    return switch (NodeKind.of(top)) {
      case FILTER -> step instanceof Select select && couldPass(select, input);
      case LIMIT -> NodeKind.of(top.input()) == NodeKind.SORT;
      case PROJECT, WINDOW, UNNEST -> InsideGroups.groupOf(top.input()) != null;
      default -> step instanceof GroupTable || (by != null && !by.isOrdered() && hasOrder(input));
    };
  }

  private static Plan belowFilters(Plan plan) {
    return NodeKind.of(plan) == NodeKind.FILTER ? belowFilters(plan.inputs().get(0)) : plan;
  }

  private static boolean hasOrder(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? !scan.source().order().isEmpty()
        : NodeKind.of(plan) == NodeKind.SORT;
  }

  /** Whether a term of a filter mentions nothing that the node below it computes. */
  private static boolean couldPass(Select filter, Plan node) {
    if (node instanceof Plan.Combine product && product.combination() instanceof CrossJoin) {
      return true;
    }
    List<String> computed = new ArrayList<>();
    if (node instanceof Plan.Apply apply && apply.step() instanceof Project project) {
      project.fields().stream()
          .filter(field -> field.value() == null || !(field.value().expr() instanceof Name))
          .forEach(field -> computed.add(field.nameIn(null, 0)));
    } else if (node instanceof Plan.Combine combine
        && combine.combination() instanceof LookupJoin join
        && join.keep() != Keep.MATCHED) {
      IntStream.range(1, node.inputs().size())
          .forEach(input -> computed.addAll(join.fieldsSetBy(input)));
    }
    return EnumSet.of(NodeKind.SORT, NodeKind.PROJECT, NodeKind.HASH_JOIN)
            .contains(NodeKind.of(node))
        && ExprAnalysis.conjuncts(filter.condition().expr()).stream()
            .anyMatch(term -> Collections.disjoint(term.traits().names(), computed));
  }
}
