/**
 * A script while it is edited. Start reading at {@link Sheet} and {@link Document}.
 *
 * <p>Invariant: nothing here knows Swing, or runs a script.
 */
@NullMarked
package dev.spar.ide.edit;

import org.jspecify.annotations.NullMarked;
