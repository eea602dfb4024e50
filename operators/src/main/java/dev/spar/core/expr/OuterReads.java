package dev.spar.core.expr;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Records which parts of an expression looked at the loops around it while it was evaluated. A pure
 * expression whose evaluation recorded nothing has the same value for every member of those loops.
 */
public final class OuterReads {
  /**
   * @param depth for {@code get}, how many of its levels lay inside the watched loop
   */
  public record Read(Expr node, int depth) {}

  private final Set<Read> reads = ConcurrentHashMap.newKeySet();
  private final @Nullable OuterReads enclosing;
  private final Context context;

  /** Watches a loop and all those around it. */
  public OuterReads(Context loop) {
    enclosing = loop.watch;
    context = loop.isLoop() ? loop.watchedBy(this) : loop;
  }

  /** Where to evaluate. Records that are made there are no run's temporaries. */
  public Context context() {
    return context;
  }

  public Set<Read> reads() {
    return reads;
  }

  void note(Expr node, int depth) {
    Read read = new Read(node, depth);
    if (!reads.contains(read) && reads.add(read) && enclosing != null) {
      enclosing.note(node, depth);
    }
  }
}
