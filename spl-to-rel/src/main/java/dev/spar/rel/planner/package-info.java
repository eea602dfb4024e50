/**
 * Takes a plan or a query through the other packages: to the algebra, through the rules and back to
 * steps. Start at {@link ScriptPlanner} or {@link SqlQuery}.
 *
 * <p>Invariant: no Calcite class loads for a script until {@link PlanShapes} finds a reason.
 */
@NullMarked
package dev.spar.rel.planner;

import org.jspecify.annotations.NullMarked;
