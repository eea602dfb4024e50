/**
 * Expressions that run once for each member of a loop. Start reading at {@link MemberExpr}.
 *
 * <p>Invariant: whichever way a batch is evaluated, the outcome is that of the row evaluator.
 */
@NullMarked
package dev.spar.core.loop;

import org.jspecify.annotations.NullMarked;
