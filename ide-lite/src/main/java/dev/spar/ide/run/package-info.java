/**
 * Runs scripts and reads their values. Start reading at {@link Debugger}.
 *
 * <p>Invariant: nothing here knows Swing, and no command makes its caller wait for a script.
 */
@NullMarked
package dev.spar.ide.run;

import org.jspecify.annotations.NullMarked;
