/**
 * Functions that test the types of values and convert between them. Text that does not convert
 * gives null.
 */
@NullMarked
package dev.spar.runtime.library.convert;

import org.jspecify.annotations.NullMarked;
