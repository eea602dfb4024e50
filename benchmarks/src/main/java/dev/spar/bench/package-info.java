/**
 * Times Spar beside its peers. Start reading at {@link EngineComparison}.
 *
 * <p>Invariant: a peer is reached only through JDBC, and never shares a process with Spar's engine
 * while it is timed.
 */
@NullMarked
package dev.spar.bench;

import org.jspecify.annotations.NullMarked;
