package dev.spar.core.function;

import dev.spar.core.data.Column;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A quicker way to the value of a call that is made many times, such as an index or a memo. */
public interface Shortcut {
  /** What {@link #value} gives when the call must be made as it is written. */
  Object NONE = new Object();

  /**
   * @param chained whether the caller would rather have a plan than a value that is computed for it
   *     alone
   */
  @Nullable Object value(Context context, boolean chained);

  /**
   * The parts that must be the same for all members if {@link #values} is to serve; null if it
   * never does.
   */
  @Nullable List<Expr> sharedParts();

  /** Whether it is likely to save more than compiling the call would, as the script stands now. */
  boolean beatsCompiling(Context context);

  /**
   * The call's value for each member in a range of a loop, or null if they must be computed one by
   * one.
   */
  @Nullable Column values(Context loop, int from, int to);
}
