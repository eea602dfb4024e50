/**
 * What SPL's arithmetic and set operators make of each type of value. Start at {@link Arithmetic}.
 */
@NullMarked
package dev.spar.core.arithmetic;

import org.jspecify.annotations.NullMarked;
