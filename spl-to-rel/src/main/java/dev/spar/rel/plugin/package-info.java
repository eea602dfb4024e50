/**
 * Files and scripts as the tables of another application's Calcite planner. Start reading at {@link
 * SparTable}.
 *
 * <p>A scan becomes a {@link SparQuery}, which takes over the host's nodes above it and ends as one
 * {@link SparToEnumerableConverter}.
 *
 * <p>Invariant: a node is taken over only if it gives what the host's own operator would.
 *
 * <p>Invariant: a prepared statement holds no rows and no job. Each execution starts its own.
 */
@NullMarked
package dev.spar.rel.plugin;

import org.jspecify.annotations.NullMarked;
