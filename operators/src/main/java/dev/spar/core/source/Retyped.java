package dev.spar.core.source;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;

/**
 * A source or sink met a value that changes the type or the fields of rows it has already handled,
 * and will get them right the next time. A run that has shown no row and had no effect starts
 * again; any other fails with this message.
 */
public final class Retyped extends SplException {
  private static final long serialVersionUID = 1L;

  public Retyped(String reason) {
    super(ErrorCode.BAD_DATA, reason);
  }
}
