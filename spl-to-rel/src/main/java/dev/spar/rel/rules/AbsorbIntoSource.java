package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import dev.spar.rel.algebra.Kind;
import org.jspecify.annotations.Nullable;

/** Lets a source do the step that follows it. Safe because the source promises the same rows. */
final class AbsorbIntoSource implements Rewrite {
  @Override
  public boolean startsAt(Kind kind) {
    return kind != Kind.STORE;
  }

  @Override
  public @Nullable Plan apply(Plan.Apply top, Setting setting) {
    if (!(top.input() instanceof Plan.Scan scan) || !top.step().isPure()) {
      return null;
    }
    Source absorbing =
        scan.source().absorbing(top.step(), setting.context(), setting.variablesAreFixed());
    return absorbing == null ? null : new Plan.Scan(absorbing, scan.location());
  }
}
