/**
 * The functions that sort, rank, select the top, merge, and join by merging. They hold no
 * algorithm.
 */
@NullMarked
package dev.spar.runtime.library.order;

import org.jspecify.annotations.NullMarked;
