/**
 * The ordered algebra: Calcite nodes in which every relation has an order. Start at {@link
 * OrderedRel}.
 *
 * <p>Invariant: no node extends one of Calcite's relational operators, so no stock rule, which
 * would assume SQL's bags and nulls, can match.
 */
@NullMarked
package dev.spar.rel.algebra;

import org.jspecify.annotations.NullMarked;
