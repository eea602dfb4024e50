/**
 * Runs a grid's statements. A {@link Program} is a compiled script, and an {@link Activation} one
 * run of it.
 */
@NullMarked
package dev.spar.runtime.interpret;

import org.jspecify.annotations.NullMarked;
