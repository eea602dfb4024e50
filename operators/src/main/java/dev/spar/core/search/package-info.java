/**
 * Finds members by value, key or condition: by a scan, by bisection, or by a hash index that a
 * sequence gains once scans have cost as much as building one. {@link
 * dev.spar.core.search.IndexedSearch} does the same for a condition of equalities and ranges.
 *
 * <p>Invariant: an index never changes an answer, and adds no error. Indexes count from 0, and -1
 * is "none".
 */
@NullMarked
package dev.spar.core.search;

import org.jspecify.annotations.NullMarked;
