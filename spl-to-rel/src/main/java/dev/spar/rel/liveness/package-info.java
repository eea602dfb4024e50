/**
 * Finds which fields of some records can ever be read, and leaves out the others. Start at {@link
 * LiveFields}.
 *
 * <p>Invariant: whatever is not understood counts as reading every field. Nothing here knows
 * Calcite.
 */
@NullMarked
package dev.spar.rel.liveness;

import org.jspecify.annotations.NullMarked;
