/**
 * Joins of several streams, and lookups in a dimension.
 *
 * <p>Invariant: a field that holds an input's member refers to it; the member is never copied.
 */
@NullMarked
package dev.spar.core.join;

import org.jspecify.annotations.NullMarked;
