/**
 * Sorting, selecting the first few, ranking and merging. Start reading at {@link Ordering}.
 *
 * <p>Invariant: rows with equal keys keep their order, whatever the threads and the memory.
 */
@NullMarked
package dev.spar.core.sort;

import org.jspecify.annotations.NullMarked;
