/**
 * Streams of batches, and running them on every core. Start reading at {@link Operator}.
 *
 * <p>Invariant: results are taken in stream order, whichever thread computed them.
 *
 * <p>Invariant: an operator is closed once, after its last task has run.
 */
@NullMarked
package dev.spar.core.exec;

import org.jspecify.annotations.NullMarked;
