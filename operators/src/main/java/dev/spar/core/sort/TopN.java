package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;

/**
 * Exactly the first {@code count} members that {@link Sort} would give, nulls and ties included.
 */
public record TopN(SortKeys keys, int count) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          Ordering ordering = keys.ordering();
          Keyed best =
              Shortlist.of(
                  input,
                  traits(),
                  batch -> new Keyed(batch.column(), keys.values(batch)),
                  (values, rows) -> ordering.first(values, rows, count, run.job()),
                  run);
          return Shortlist.stream(best == null ? null : new Seq(best.members()), run);
        });
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    Column snapshot = members.column().share();
    int rows = members.size();
    return new Seq(
        snapshot.gather(keys.ordering().first(keys.values(members), rows, count, run.job())));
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
