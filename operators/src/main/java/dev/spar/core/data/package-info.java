/**
 * Sequences and records with identity, stored in typed columns. Start reading at {@link Column}.
 *
 * <p>Invariant: columns store, slice and gather; they never compute. Positions count from 0 here.
 *
 * <p>Invariant: a row of a {@link Store} is written in place and never moves, so a (store, row)
 * pair is a record's identity.
 */
@NullMarked
package dev.spar.core.data;

import org.jspecify.annotations.NullMarked;
