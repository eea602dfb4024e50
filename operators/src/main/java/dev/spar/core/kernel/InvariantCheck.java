package dev.spar.core.kernel;

import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.OuterReads;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one expression read of a kernel's loop and those around it, when the kernel was generated.
 */
public final class InvariantCheck {
  private final Expr expr;

  /** Null if the expression failed. */
  private final @Nullable Set<OuterReads.Read> reads;

  InvariantCheck(Expr expr, Context sample) {
    this.expr = expr;
    reads = readsIn(sample);
  }

  private @Nullable Set<OuterReads.Read> readsIn(Context loop) {
    OuterReads watch = new OuterReads(loop);
    try {
      expr.eval(watch.context());
      return watch.reads();
    } catch (SplException failure) {
      return null;
    }
  }

  /** Whether all that it read were fields, and each of them passes a test. */
  boolean readsOnly(Predicate<Expr> test) {
    return reads != null
        && reads.stream()
            .map(OuterReads.Read::node)
            .allMatch(node -> (node instanceof Name || node instanceof Dot) && test.test(node));
  }

  /** Whether it reads no more in another batch. */
  public boolean holds(Context loop) {
    Set<OuterReads.Read> now = readsIn(loop);
    return reads != null && now != null && reads.containsAll(now);
  }
}
