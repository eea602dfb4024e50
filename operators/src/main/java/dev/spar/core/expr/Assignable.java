package dev.spar.core.expr;

import org.jspecify.annotations.Nullable;

/** An expression that may stand on the left of {@code =}. */
public interface Assignable {
  void assign(Context context, @Nullable Object value);
}
