package dev.spar.core.step;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.Loops;
import org.jspecify.annotations.Nullable;

/** A step whose output for a batch depends on that batch alone. */
public interface BatchStep extends MemberwiseStep {
  /** A new sequence, or null where the function would give null for these members. */
  @Nullable Seq apply(Batch batch, Execution run);

  @Override
  default Operator open(Operator input, Execution run) {
    return Loops.map(input, run, traits(), batch -> Batch.ofNullable(apply(batch, run)));
  }

  @Override
  default @Nullable Seq applyWhole(Seq members, Execution run) {
    return apply(Batch.whole(members), run);
  }
}
