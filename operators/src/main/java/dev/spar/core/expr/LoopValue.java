package dev.spar.core.expr;

import org.jspecify.annotations.Nullable;

/** An expression that reads the current member of some loop, and so can read its neighbours too. */
public interface LoopValue {
  /** The loop that it reads; null if that cannot be told because the members are null. */
  @Nullable Context loop(Context context);

  /** The field that it reads from a member of that loop; null for the member itself. */
  @Nullable Field field();
}
