package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import java.util.List;

/**
 * Exactly the first {@code count} members that {@link Sort} would give, nulls and ties included.
 */
public record TopN(SortKeys keys, int count) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    Operator sorted = new Take(count).open(ExternalSort.of(input, keys, count, run), run);
    return Operators.map(
        sorted, batch -> Batch.of(new Seq(batch.column()))); // A selection, not a table.
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    Column snapshot = members.column().share();
    int rows = members.size();
    return new Seq(
        snapshot.gather(keys.ordering().first(keys.sortable(members), rows, count, run.job())));
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys.expressions();
  }

  @Override
  public String toString() {
    return "first " + count + " by (" + keys + ")";
  }
}
