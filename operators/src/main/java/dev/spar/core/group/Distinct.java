package dev.spar.core.group;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;

/** {@code A.id(x)}: the keys of a grouping by one expression. */
public record Distinct(Grouping by) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    if (by.isOrdered()) {
      return Passes.onWhole(input, this, run);
    }
    return Operators.deferred(
        input,
        () -> {
          HashAggregator values = new HashAggregator(by, List.of(), run);
          return Operators.scan(values.addAll(input) ? keysOf(values, run) : null, run.batchRows());
        });
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    if (by.isOrdered()) {
      return new Seq(Subsets.of(members, by, true, run).keys()[0]);
    }
    HashAggregator values = new HashAggregator(by, List.of(), run);
    values.add(Batch.whole(members));
    return keysOf(values, run);
  }

  private Seq keysOf(HashAggregator values, Execution run) {
    Summary found = values.finish();
    int[] order = by.arrangement(found.keys(), found.size(), run.job());
    return new Seq(order == null ? found.keys()[0] : found.keys()[0].gather(order));
  }

  @Override
  public List<MemberExpr> expressions() {
    return by.keys();
  }

  @Override
  public String toString() {
    return by.describe("id", List.of());
  }
}
