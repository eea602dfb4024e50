package dev.spar.core.kernel;

import dev.spar.core.expr.Expr;
import org.jspecify.annotations.Nullable;

/**
 * The rows that expressions of one text have seen in this process. Each run of a query has new
 * expressions, which would otherwise never be hot. Threads may race, and texts displace each other.
 */
final class SharedHeat {
  private static final @Nullable SharedHeat[] BY_HASH = new SharedHeat[4096];

  private final int hash;
  long rows;

  private SharedHeat(int hash) {
    this.hash = hash;
  }

  static SharedHeat of(Expr expr) {
    int hash = expr.toString().hashCode();
    int slot = Math.floorMod(hash, BY_HASH.length);
    SharedHeat heat = BY_HASH[slot];
    if (heat == null || heat.hash != hash) {
      heat = new SharedHeat(hash);
      BY_HASH[slot] = heat;
    }
    return heat;
  }
}
