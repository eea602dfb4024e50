package dev.spar.rel.algebra;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;

/**
 * A column holds a value that the rows from which it was typed gave no sign of. A query that has
 * shown no row yet starts again, with types from all the rows; any other fails with this message.
 */
public final class Mistyped extends SplException {
  private static final long serialVersionUID = 1L;

  public Mistyped(String reason) {
    super(ErrorCode.BAD_DATA, reason);
    hint("Declare its type, as in: from {file(\"a.csv\").cursor@tc(id:string,amount:float)}.");
  }
}
