/**
 * Excel workbooks. A {@code Book} yields the rows of its sheets, {@link
 * dev.spar.adapters.excel.SheetSource} makes a table of them, and {@link
 * dev.spar.adapters.excel.SheetSink} writes one.
 *
 * <p>Invariant: only the {@code Poi} classes touch Apache POI, which takes most of a second to
 * load. Reading and writing a plain {@code .xlsx} file never reaches them.
 */
@NullMarked
package dev.spar.adapters.excel;

import org.jspecify.annotations.NullMarked;
