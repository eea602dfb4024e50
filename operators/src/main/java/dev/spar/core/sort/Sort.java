package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Settler;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The members in the order of their keys; those that tie keep their order.
 *
 * @param spills whether it works within the job's memory, as {@code sortx} does
 */
public record Sort(SortKeys keys, boolean spills) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    if (spills) {
      return new ExternalSort(keys, input, run);
    }
    return Operators.deferred(input, () -> Operators.scan(sortAll(input, run), run.batchRows()));
  }

  private @Nullable Seq sortAll(Operator input, Execution run) {
    Seq members = run.receiver(input);
    if (members == null) {
      return null;
    }
    // Every batch of the output reaches all over these rows, so they are not worth copying again.
    Settler.handOver(members.column(), run, null);
    return applyWhole(members, run);
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    // A key's effects might change the sequence.
    Column snapshot = members.column().share();
    return new Seq(snapshot.gather(keys.sort(members, run.job())));
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys.expressions();
  }

  @Override
  public String toString() {
    return (spills ? "sortx(" : "sort(") + keys + ")";
  }
}
