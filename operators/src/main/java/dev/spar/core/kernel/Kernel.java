package dev.spar.core.kernel;

import dev.spar.core.data.Lists;
import dev.spar.core.expr.Context;
import org.jspecify.annotations.Nullable;

/** The superclass of generated loops. They keep no state, so threads share them. */
public abstract class Kernel {
  /** What a kernel computes for a range of its loop. */
  public enum Mode {
    /** A column with a value for each member. */
    VALUES,
    /** An {@code int[]} of the indexes of the first {@code limit} members for which it is true. */
    MATCHES,
    /** A column with a value for each item of the lists, which run parallel to the range. */
    WITHIN
  }

  /** {@code k} holds the objects that the code refers to. */
  public abstract Object run(
      Object[] k, Context loop, int from, int to, int limit, @Nullable Lists lists);
}
