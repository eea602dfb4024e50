package dev.spar.core.loop;

import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.kernel.KernelSite;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The place in a script where a loop expression stands. It outlives calls, and so keeps their code.
 */
public final class LoopSite {
  private final Expr expr;
  final KernelSite kernels;
  private final Map<Expr, LoopSite> parts = new ConcurrentHashMap<>(0);

  private volatile @Nullable Derived derived;

  /** What a search has learnt of this expression as its condition. */
  volatile @Nullable Object analysis;

  private record Derived(Object key, LoopSite site) {}

  public LoopSite(Expr expr) {
    this.expr = expr;
    kernels = new KernelSite(expr);
  }

  public Expr expr() {
    return expr;
  }

  /** The site of one of its parts, which lasts as long as this one; or a new one for any other. */
  LoopSite part(Expr other) {
    LoopSite known = parts.get(other);
    if (known != null) {
      return known;
    }
    return contains(expr, other)
        ? parts.computeIfAbsent(other, LoopSite::new)
        : new LoopSite(other);
  }

  /** The site of an expression built from this one, which lasts until the key differs. */
  LoopSite derived(Object key, Supplier<Expr> builder) {
    Derived last = derived;
    if (last == null || !last.key.equals(key)) {
      last = new Derived(key, new LoopSite(builder.get()));
      derived = last;
    }
    return last.site;
  }

  private static boolean contains(Expr whole, Expr part) {
    return whole == part
        || whole.operands().stream().anyMatch(operand -> contains(operand, part))
        || whole.loopOperands().stream().anyMatch(operand -> contains(operand, part));
  }

  /** The expression as the argument of one call. */
  public MemberExpr in(Context caller) {
    return new MemberExpr(this, caller);
  }
}
