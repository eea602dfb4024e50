package dev.spar.core.expr;

import dev.spar.core.error.Location;
import org.jspecify.annotations.Nullable;

/** A value that never changes. */
public final class Constant extends Expr {
  private final @Nullable Object value;

  public Constant(Location location, @Nullable Object value) {
    super(location);
    this.value = value;
  }

  public @Nullable Object value() {
    return value;
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    return value;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return value;
  }
}
