/**
 * Finds the table in a file as people save it: below titles and details, and above totals and
 * notes. Start reading at {@link dev.spar.adapters.table.HeaderFinder} and {@link
 * dev.spar.adapters.table.TableEnd}.
 *
 * <p>Invariant: nothing here knows whether its rows come from text or from a sheet.
 */
@NullMarked
package dev.spar.adapters.table;

import org.jspecify.annotations.NullMarked;
