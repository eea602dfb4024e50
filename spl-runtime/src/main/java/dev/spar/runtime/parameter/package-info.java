/**
 * The types that a script declares for its parameters, and the conversion of arguments to them.
 * Start reading at {@link ScriptSignature}.
 *
 * <p>Invariant: nothing here evaluates an argument, or drops a part of one to make it fit.
 */
@NullMarked
package dev.spar.runtime.parameter;

import org.jspecify.annotations.NullMarked;
