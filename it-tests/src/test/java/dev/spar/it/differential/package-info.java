/**
 * Generates scripts from seeds, and checks that optimising one does not change its result. Start
 * reading at {@link DifferentialTest}, then {@link ScriptWriter}. {@link SqlDifferentialTest} does
 * the same for queries, against DuckDB.
 *
 * <p>Invariant: a seed alone decides its script and the settings that it runs with.
 *
 * <p>Invariant: the generator never steers round a fault. It avoids only what the language leaves
 * open: how far a cursor reads ahead, and the last digits of a sum of floats.
 */
@NullMarked
package dev.spar.it.differential;

import org.jspecify.annotations.NullMarked;
