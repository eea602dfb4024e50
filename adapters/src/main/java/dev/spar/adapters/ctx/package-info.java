/**
 * Composite tables: rows in key order as Parquet row groups, with attached tables, indexes and
 * cuboids, under a manifest, all in one {@code .ctx} file. Start reading at {@link CompositeTable}
 * and {@link Transaction}.
 *
 * <p>Invariant: bytes that a committed version refers to are never changed, so readers take no
 * lock.
 *
 * <p>Invariant: an index or a cuboid changes how long a query takes, never its answer.
 */
@NullMarked
package dev.spar.adapters.ctx;

import org.jspecify.annotations.NullMarked;
