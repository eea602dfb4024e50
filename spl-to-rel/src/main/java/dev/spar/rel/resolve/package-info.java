/**
 * Turns a script's plan into nodes of the algebra. Start at {@link Resolver}.
 *
 * <p>Invariant: what is impure or cannot be resolved becomes an opaque node or expression.
 */
@NullMarked
package dev.spar.rel.resolve;

import org.jspecify.annotations.NullMarked;
