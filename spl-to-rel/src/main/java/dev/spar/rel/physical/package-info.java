/**
 * Turns nodes of the algebra into plans of steps. Start at {@link Implementor}.
 *
 * <p>Invariant: nothing here changes the order of joins or moves a condition; the rules do that.
 */
@NullMarked
package dev.spar.rel.physical;

import org.jspecify.annotations.NullMarked;
