package dev.spar.core.kernel;

import dev.spar.core.data.Column;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.Shortcut;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A search of a table by each member's values, made for all the members at once. */
final class CorrelatedCall implements ColumnCall {
  private final Shortcut shortcut;

  private CorrelatedCall(Shortcut shortcut) {
    this.shortcut = shortcut;
  }

  /** Null if the call is no such search. */
  static @Nullable CorrelatedCall of(MemberCall call, Predicate<Expr> isInvariant) {
    Shortcut shortcut = call.shortcut();
    List<Expr> shared = shortcut == null ? null : shortcut.sharedParts();
    return shortcut != null && shared != null && shared.stream().allMatch(isInvariant)
        ? new CorrelatedCall(shortcut)
        : null;
  }

  @Override
  public Column values(Context loop, int from, int to) {
    Column values = shortcut.values(loop, from, to);
    loop.moveTo(from);
    if (values == null) {
      throw new Unsupported("searches for one member at a time");
    }
    return values;
  }
}
