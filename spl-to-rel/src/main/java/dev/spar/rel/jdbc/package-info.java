/**
 * Moves the steps that follow a database query into its SQL. Start reading at {@link
 * DatabaseSource}.
 *
 * <p>Invariant: whatever might differ from SPL's answer, row order included, is not moved.
 *
 * <p>Invariant: the script's SQL is wrapped, never parsed or rewritten, and values are bound.
 *
 * <p>Invariant: only {@link SqlPrinter} knows Calcite.
 */
@NullMarked
package dev.spar.rel.jdbc;

import org.jspecify.annotations.NullMarked;
