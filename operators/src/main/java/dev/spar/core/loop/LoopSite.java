package dev.spar.core.loop;

import dev.spar.core.expr.CompiledLoops;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The place in a script where a loop expression stands. It outlives calls, and so keeps their code.
 */
public final class LoopSite {
  private final Expr expr;
  private volatile @Nullable CompiledLoops kernels;
  private final Map<Expr, LoopSite> parts = new ConcurrentHashMap<>(0);

  private volatile @Nullable Derived derived;

  /** What a search has learnt of this expression as its condition. */
  volatile @Nullable Object analysis;

  private record Derived(Object key, LoopSite site) {}

  public LoopSite(Expr expr) {
    this.expr = expr;
  }

  /** Threads that race may each make one, which only costs a little warmth. */
  CompiledLoops kernels(Context caller) {
    CompiledLoops known = kernels;
    if (known == null) {
      known = caller.scope().compiledLoopsOf(expr);
      kernels = known;
    }
    return known;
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
