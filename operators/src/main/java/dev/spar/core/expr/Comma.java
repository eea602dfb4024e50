package dev.spar.core.expr;

import dev.spar.core.error.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code a,b}: evaluates each in turn and gives the last. */
public final class Comma extends Expr {
  private final Expr[] parts;

  public Comma(Location location, List<Expr> parts) {
    super(location);
    this.parts = parts.toArray(new Expr[0]);
  }

  @Override
  public @Nullable Object eval(Context context) {
    return lastAfterOthers(context).eval(context);
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    return lastAfterOthers(context).evalRope(context);
  }

  private Expr lastAfterOthers(Context context) {
    for (int i = 0; i < parts.length - 1; i++) {
      parts[i].evalRope(context);
    }
    return parts[parts.length - 1];
  }

  @Override
  public List<Expr> operands() {
    return List.of(parts);
  }
}
