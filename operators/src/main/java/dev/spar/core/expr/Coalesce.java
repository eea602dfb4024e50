package dev.spar.core.expr;

import dev.spar.core.error.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code ifn} and {@code nvl}: the first value that is not null, and for nvl not empty text. */
public final class Coalesce extends Expr {
  private final List<Expr> candidates;
  private final boolean skipsEmptyText;

  public Coalesce(Location location, List<Expr> candidates, boolean skipsEmptyText) {
    super(location);
    this.candidates = List.copyOf(candidates);
    this.skipsEmptyText = skipsEmptyText;
  }

  public boolean skipsEmptyText() {
    return skipsEmptyText;
  }

  @Override
  public @Nullable Object eval(Context context) {
    for (Expr candidate : candidates) {
      Object value = candidate.eval(context);
      if (value != null && !(skipsEmptyText && "".equals(value))) {
        return value;
      }
    }
    return null;
  }

  @Override
  public List<Expr> operands() {
    return candidates;
  }
}
