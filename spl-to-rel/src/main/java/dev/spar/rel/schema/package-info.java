/**
 * What the planner knows of a source: its columns, their types and their statistics. Start at
 * {@link SourceTable}.
 *
 * <p>Invariant: a type is either stored in the source or checked as the rows are read. Statistics
 * only ever guide estimates.
 */
@NullMarked
package dev.spar.rel.schema;

import org.jspecify.annotations.NullMarked;
