/** Declares grouping, aggregates and the functions on sets. The algorithms are in the core. */
@NullMarked
package dev.spar.runtime.library.group;

import org.jspecify.annotations.NullMarked;
