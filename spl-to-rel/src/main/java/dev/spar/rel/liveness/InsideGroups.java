package dev.spar.rel.liveness;

import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.MemberCall;
import dev.spar.core.group.Group;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Project;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the work that an expression does on each group. */
public final class InsideGroups {
  private InsideGroups() {}

  /** The step that makes a plan's members, if they are groups of its input's members; or null. */
  public static @Nullable Group groupOf(Plan plan) {
    return plan instanceof Plan.Apply apply
            && apply.step() instanceof Group group
            && group.yields() == Group.Yield.GROUPS
            && !group.positions()
        ? group
        : null;
  }

  /** Whether a plan's members are known to be groups, or sequences that are made of each group. */
  public static boolean givesSequences(Plan plan) {
    if (plan instanceof Plan.Apply top
        && top.step() instanceof Evaluate each
        && groupOf(top.input()) != null) {
      List<Step> steps = stepsOf(each.value(), true);
      return !steps.isEmpty() && steps.stream().noneMatch(Step::givesOneValue);
    }
    return groupOf(plan) != null;
  }

  /** The steps of a pure chain that starts at {@code ~}, in order; none for anything else. */
  public static List<Step> stepsOf(MemberExpr value, boolean variablesAreFixed) {
    List<Step> steps = new ArrayList<>();
    Expr expr = value.expr();
    while (expr instanceof MemberCall call) {
      Step step = ExprAnalysis.stepOf(call.formOnSequence(), value.caller(), variablesAreFixed);
      if (step == null || step.traits().has(Traits.Flag.OUTER_LOOP)) {
        return List.of();
      }
      steps.add(0, step);
      expr = call.receiver();
    }
    return expr instanceof Current && expr.isPartOfMember() && ExprAnalysis.isSkippable(value)
        ? steps
        : List.of();
  }

  /** Whether a field of a new record may read another, because the members lack its name. */
  public static boolean readsResults(Project project, List<String> memberFields) {
    Set<String> names = new HashSet<>(NamedExpr.names(project.fields(), null));
    memberFields.forEach(names::remove);
    return !Collections.disjoint(names, project.traits().names());
  }
}
