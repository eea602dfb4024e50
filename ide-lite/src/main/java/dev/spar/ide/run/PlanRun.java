package dev.spar.ide.run;

import dev.spar.api.Call;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.parser.Grid;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a script for its plans. Any thread may cancel it. */
public final class PlanRun {
  private final Supplier<Spar> engines;
  private final Grid script;
  private volatile @Nullable Call call;
  private volatile boolean cancelled;

  public PlanRun(Supplier<Spar> engines, Grid script) {
    this.engines = engines;
    this.script = script;
  }

  /** Waits for the plans, or for the message that says why there are none. */
  public String run() {
    try {
      Call started = engines.get().compileGrid("", script).call();
      call = started;
      if (cancelled) {
        cancel();
      }
      String plans = started.explain(true);
      return plans.isBlank() ? "This script has no chain of set operations to plan." : plans;
    } catch (SparException e) {
      return String.valueOf(e.getMessage());
    }
  }

  public void cancel() {
    cancelled = true;
    Call started = call;
    if (started != null) {
      started.cancel("stopped");
    }
  }
}
