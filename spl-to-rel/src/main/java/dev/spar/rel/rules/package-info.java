/**
 * Rewrites the algebra. Start at {@link Optimizer}, which lists the rules of each language in
 * order.
 *
 * <p>Invariant: a rule may skip pure work and its errors, but never changes a result. In a script
 * it never adds an error either.
 */
@NullMarked
package dev.spar.rel.rules;

import org.jspecify.annotations.NullMarked;
