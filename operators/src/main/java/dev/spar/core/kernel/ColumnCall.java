package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import org.jspecify.annotations.Nullable;

/** A call that a kernel has made for all its members at once, before its loop. */
public interface ColumnCall {
  /** Its value for each member in a range of a loop. */
  Column values(Context loop, int from, int to);

  /**
   * Its values in the batch for which a kernel is generated, or null if there are none to be had.
   */
  default @Nullable Column sample(Context loop, int from, int to) {
    try {
      return values(loop, from, to);
    } catch (SplException | Unsupported | Guards.Mismatch e) {
      return null;
    }
  }
}
