/**
 * Adds rows to tables and changes their structure.
 *
 * <p>Invariant: nothing here moves a record that a script may hold, except out of a store that
 * several tables have in common.
 */
@NullMarked
package dev.spar.core.table;

import org.jspecify.annotations.NullMarked;
