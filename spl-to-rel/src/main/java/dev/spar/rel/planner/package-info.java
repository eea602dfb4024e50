/**
 * The way of a plan through Calcite and back. Start at {@link Optimiser}.
 *
 * <p>Invariant: no Calcite class loads until {@link Lowering} is used.
 */
@NullMarked
package dev.spar.rel.planner;

import org.jspecify.annotations.NullMarked;
