package dev.spar.core.kernel;

import dev.spar.core.data.Lists;
import dev.spar.core.expr.Context;
import org.jspecify.annotations.Nullable;

/** The superclass of generated loops. They keep no state, so threads share them. */
public abstract class Kernel {

  /** {@code k} holds the objects that the code refers to. */
  public abstract Object run(
      Object[] k, Context loop, int from, int to, int limit, @Nullable Lists lists);
}
