/**
 * Sources as the tables of another application's Calcite planner. Start at {@link PluginTable}.
 *
 * <p>Invariant: only what means the same in every dialect is pushed into a scan.
 */
@NullMarked
package dev.spar.rel.plugin;

import org.jspecify.annotations.NullMarked;
