package dev.spar.core.step;

import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Assignment;
import dev.spar.core.expr.Assignments;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Frees the fields of {@code new(t=x*y:a,t+1:b)} from each other, so that each can be computed as a
 * column: a field makes again the earlier assignments that it depends on.
 */
final class RepeatedAssignments {
  private RepeatedAssignments() {}

  /**
   * Null if repeating them could be told.
   *
   * @param made the structure of the new records
   * @param madeOnly those of its fields that the members lack
   */
  static @Nullable Project of(Project step, Batch batch, Shape made, List<String> madeOnly) {
    List<MemberExpr> values = step.expressions();
    List<Assignment> assignments =
        Assignments.afresh(values.stream().map(MemberExpr::expr).toList());
    Context caller = values.get(0).caller();
    Traits traits = step.traits();
    if (assignments == null
        || batch.size() == 0
        || traits.has(Traits.Flag.STATE)
        || traits.has(Traits.Flag.OUTER_LOOP)
        || caller.scope().isStrict()
        || caller.job().settings().planning() == Settings.Planning.NEVER
        || !arePrivate(assignments, made, values.get(0).enter(batch).moveTo(batch.from()))
        || !assignments.stream()
            .allMatch(each -> Collections.disjoint(each.traits().names(), madeOnly))) {
      return null;
    }
    return step.with(value -> selfContained(value, assignments));
  }

  /**
   * Whether each sets a variable that no other thread sees.
   *
   * @param records a structure whose fields the names could also mean
   */
  static boolean arePrivate(List<Assignment> assignments, Shape records, Context loop) {
    return assignments.stream()
        .allMatch(
            each ->
                each.target() instanceof Name name
                    && name.field().in(records) < 0
                    && name.isPrivate(loop));
  }

  private static MemberExpr selfContained(MemberExpr value, List<Assignment> assignments) {
    List<Expr> own = Assignments.inTurn(value.expr());
    List<Expr> parts = new ArrayList<>(List.of(value.expr()));
    for (int i = assignments.size() - 1; i >= 0; i--) {
      Set<String> variable = Set.of(Assignments.key(assignments.get(i).target()));
      if (!own.contains(assignments.get(i))
          && parts.stream().anyMatch(part -> Assignments.mentions(part, variable))) {
        parts.add(0, assignments.get(i));
      }
    }
    return parts.size() == 1
        ? value
        : value.derived(parts, () -> new Comma(value.expr().location(), parts));
  }
}
