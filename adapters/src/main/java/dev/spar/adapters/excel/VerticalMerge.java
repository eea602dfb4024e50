package dev.spar.adapters.excel;

/** Merged cells that span rows. The value is in the first, and rows and columns count from 0. */
record VerticalMerge(int column, int firstRow, int lastRow) {}
