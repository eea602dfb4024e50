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
    Object value = null;
    for (Expr part : parts) {
      value = part.eval(context);
    }
    return value;
  }

  @Override
  public List<Expr> operands() {
    return List.of(parts);
  }
}
