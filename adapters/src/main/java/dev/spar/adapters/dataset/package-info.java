/**
 * Many files as one table, and a table as many files. Start at {@link
 * dev.spar.adapters.dataset.DatasetSource}.
 *
 * <p>Invariant: a table's columns and their types follow from all its files, whichever of them a
 * plan reads.
 *
 * <p>Invariant: nothing here knows any one format or storage.
 */
@NullMarked
package dev.spar.adapters.dataset;

import org.jspecify.annotations.NullMarked;
