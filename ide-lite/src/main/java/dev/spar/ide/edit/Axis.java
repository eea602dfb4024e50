package dev.spar.ide.edit;

import dev.spar.parser.Address;

/** Rows or columns. */
public enum Axis {
  ROWS,
  COLUMNS;

  public int of(Address address) {
    return this == ROWS ? address.row() : address.column();
  }

  /** The number of a row, or the letters of a column. */
  public String label(int position) {
    return this == ROWS
        ? String.valueOf(position)
        : new Address(1, position).toString().replace("1", "");
  }
}
