package dev.spar.core.error;

/** Tells a script's mistakes from bad data, exhausted resources and Spar's own faults. */
public enum ErrorCode {
  SYNTAX,
  UNKNOWN_NAME,
  UNKNOWN_FIELD,
  UNKNOWN_FUNCTION,
  UNKNOWN_OPTION,
  BAD_ARGUMENT,
  TYPE_MISMATCH,
  OUT_OF_RANGE,
  OVERFLOW,
  DUPLICATE_KEY,
  OUT_OF_ORDER,
  SPENT_CURSOR,
  BAD_DATA,
  IO,
  DATABASE,
  ACCESS_DENIED,
  UNSUPPORTED,
  TOO_DEEP,
  LIMIT,
  MEMORY_LIMIT,
  CANCELLED,
  /** The script ran {@code end} with a message. */
  ENDED,
  INTERNAL;

  /** Whether a {@code try} block may carry on after it. */
  public boolean isCatchable() {
    return this != CANCELLED && this != ENDED;
  }
}
