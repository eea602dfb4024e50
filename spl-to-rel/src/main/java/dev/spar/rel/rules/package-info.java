/**
 * Rewrites of the ordered algebra. Start at {@link Rewrite}.
 *
 * <p>Invariant: a rewrite may skip pure work and its errors, but never adds an error or changes a
 * result.
 */
@NullMarked
package dev.spar.rel.rules;

import org.jspecify.annotations.NullMarked;
