/**
 * Delimited text, read into columns and written from them. Start reading at {@link
 * dev.spar.adapters.text.TextSource}.
 *
 * <p>A file becomes UTF-8 {@code TextBytes}; its {@code TextLayout} says where the rows start;
 * {@code MorselScan} cuts the rest into morsels; in each, {@code RowIndex} finds the fields and
 * {@code TextColumnReader} types them.
 *
 * <p>Invariant: a fast path either gives what the general one would, or declines the row or value.
 *
 * <p>Invariant: nothing that was parsed outlives its scan.
 */
@NullMarked
package dev.spar.adapters.text;

import org.jspecify.annotations.NullMarked;
