/**
 * Parquet files, without Hadoop. The library gives the footer's structures and the delta encoding;
 * pages are walked, decoded and written here. Start reading at {@link ParquetTable} and {@link
 * TableWriter}.
 *
 * <p>Invariant: statistics only ever leave out rows that lie outside a range in SPL's order.
 *
 * <p>Invariant: a value is written as it is or refused; no column is converted to fit.
 */
@NullMarked
package dev.spar.adapters.parquet;

import org.jspecify.annotations.NullMarked;
