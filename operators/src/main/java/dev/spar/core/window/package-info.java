/**
 * SQL's window functions. Start reading at {@link Windowed}.
 *
 * <p>Invariant: the time for a frame does not grow with its width.
 */
@NullMarked
package dev.spar.core.window;

import org.jspecify.annotations.NullMarked;
