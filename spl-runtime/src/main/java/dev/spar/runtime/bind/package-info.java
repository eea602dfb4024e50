/**
 * Turns syntax trees into bound expressions. Start reading at {@link Binder}.
 *
 * <p>Invariant: binding evaluates nothing, so a bound cell serves every run of its script.
 */
@NullMarked
package dev.spar.runtime.bind;

import org.jspecify.annotations.NullMarked;
