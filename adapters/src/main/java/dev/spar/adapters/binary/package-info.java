/**
 * What the binary formats share: reading at positions, building bytes, and taking a batch as
 * columns.
 *
 * <p>Invariant: nothing here knows any one format.
 */
@NullMarked
package dev.spar.adapters.binary;

import org.jspecify.annotations.NullMarked;
