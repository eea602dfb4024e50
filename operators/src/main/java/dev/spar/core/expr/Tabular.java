package dev.spar.core.expr;

import dev.spar.core.data.Seq;

/** An object that also serves as a table, as a workbook is the table of its sheets. */
public interface Tabular {
  Seq asTable();
}
