package dev.spar.core.spill;

/** How a column lies in a block. */
enum BlockLayout {
  /** The same column as an earlier one of the block. */
  REPEATED,
  WORDS,
  /** A scale, perhaps one for each row, and the digits as words. */
  DECIMALS,
  /** A zone, and the microseconds as words. */
  INSTANTS,
  TEXT,
  /** Rows of a temporary store, a column to a field. */
  ROWS,
  LISTS,
  /** Codes into a pool that stays in memory. */
  CODES,
  /** Value by value. */
  BOXED
}
