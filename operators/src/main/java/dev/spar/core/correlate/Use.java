package dev.spar.core.correlate;

/** What the expression around a call does with its value, which decides how much may be shared. */
enum Use {
  /**
   * The script may keep it, so each call needs a sequence of its own and no new record is shared.
   */
  KEPT,
  /** Another call reads the sequence, and may hand on its members. */
  READ,
  /** Only the fields of its records are read. */
  FIELDS_READ
}
