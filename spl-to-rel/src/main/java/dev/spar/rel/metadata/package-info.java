/**
 * Estimates for the nodes of both languages, given through Calcite's own interfaces. Start at
 * {@link Metadata}.
 *
 * <p>Invariant: an estimate never changes a result. Only what is said of order is certain.
 */
@NullMarked
package dev.spar.rel.metadata;

import org.jspecify.annotations.NullMarked;
