/**
 * The algebra in which scripts and SQL are planned. SQL uses Calcite's logical nodes; a script uses
 * those that extend {@link ScriptRel}, in which every relation has an order.
 *
 * <p>Invariant: no node of a script extends one of Calcite's operators, and its expressions call
 * only {@link SplOperator}s. So no stock rule, which would assume SQL's bags and nulls, can match.
 *
 * <p>Invariant: {@link NodeKind} loads no Calcite class.
 */
@NullMarked
package dev.spar.rel.algebra;

import org.jspecify.annotations.NullMarked;
