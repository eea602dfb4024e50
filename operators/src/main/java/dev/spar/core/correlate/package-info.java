/**
 * Keeps a call that is made again and again, in a loop function, a {@code for} or a subroutine,
 * from reading a whole table each time. Start reading at {@link RepeatedCall}.
 *
 * <p>Invariant: a shortcut gives what the call as written would give. It may skip pure work and its
 * errors. If it meets an error of its own, the call runs as written.
 *
 * <p>Invariant: a sequence or record that a script can keep is never shared between two calls.
 */
@NullMarked
package dev.spar.core.correlate;

import org.jspecify.annotations.NullMarked;
