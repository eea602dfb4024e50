package dev.spar.runtime.chain;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.ChainAnalysis;
import dev.spar.core.plan.Plan;
import dev.spar.rel.liveness.ScriptReaders;
import dev.spar.runtime.interpret.Activation;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the chains of a job's scripts. Only a job of which nothing but the result is
 * looked at has this service, for it leaves cells without their values and tables without fields.
 */
public final class Chains implements ChainAnalysis {
  @Override
  public boolean mayDefer(int cell, Context context) {
    Outline outline = outline(context);
    return outline != null && outline.deferral(cell).holdsNow(context);
  }

  @Override
  public boolean endsScript(int cell, Context context) {
    Outline outline = outline(context);
    return outline != null && outline.endsScript(cell);
  }

  @Override
  public Plan withReaders(Plan plan, Location origin, Context context) {
    Outline outline = outline(context);

    return outline == null
        ? plan
        : plan.then(
            new ScriptReaders(
                reach -> new ScriptFlow(outline, origin, reach).followAll(),
                plan instanceof Plan.Apply last && last.step().givesOneValue()),
            origin);
  }

  private static @Nullable Outline outline(Context context) {
    Outline outline = Activation.of(context).program().analysis(Outline.class, Outline::new);
    return outline.isComplete() ? outline : null;
  }
}
