/**
 * Moves columns to temporary files and back.
 *
 * <p>Invariant: nothing that a script can hold is ever copied, so its identity survives.
 */
@NullMarked
package dev.spar.core.spill;

import org.jspecify.annotations.NullMarked;
