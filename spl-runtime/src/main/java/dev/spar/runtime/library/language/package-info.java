/**
 * The functions of the language itself: conditions, loop state, scripts, variables and the outside
 * world.
 */
@NullMarked
package dev.spar.runtime.library.language;

import org.jspecify.annotations.NullMarked;
