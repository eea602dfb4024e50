/** Functions of numbers, bits, vectors and matrices. Aggregates are not here. */
@NullMarked
package dev.spar.runtime.library.math;

import org.jspecify.annotations.NullMarked;
