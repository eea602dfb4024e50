/**
 * The sizes at which the engine changes its way of working, and the test mode that shrinks them.
 *
 * <p>Invariant: nothing here depends on any other part, so every part may use it.
 */
@NullMarked
package dev.spar.core.tuning;

import org.jspecify.annotations.NullMarked;
