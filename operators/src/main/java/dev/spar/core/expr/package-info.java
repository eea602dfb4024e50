/**
 * Bound expressions, evaluated a row at a time. This evaluator defines what every expression means.
 *
 * <p>Invariant: nodes know no syntax, and are immutable apart from caches that are safe to race on.
 */
@NullMarked
package dev.spar.core.expr;

import org.jspecify.annotations.NullMarked;
