/**
 * Finds members by value, key or condition: by a scan, by bisection, or by a hash index that a
 * sequence gains once scans have cost as much as building one.
 *
 * <p>Invariant: an index never changes an answer. Indexes count from 0, and -1 is "none".
 */
@NullMarked
package dev.spar.core.search;

import org.jspecify.annotations.NullMarked;
