package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Count;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import dev.spar.core.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One aggregate over a whole input, as in {@code A.sum(x)}. */
public record Total(Aggregate aggregate) implements Segmented {
  @Override
  public Operator open(Operator input, Execution run) {
    if (aggregate instanceof Count count && isTest(count.value().expr())) {
      return Operators.deferred(input, () -> matchesOf(count.value(), input, run));
    }
    return Operators.deferred(
        input,
        () -> {
          try (HashAggregator all = new HashAggregator(Grouping.NONE, List.of(aggregate), run)) {
            if (!all.addAll(input)) {
              return Operators.scan(null, 1);
            }
            Summary summary = all.finish();
            Column value =
                summary.size() == 0 ? Column.of(aggregate.ofNothing()) : summary.values()[0];
            return Operators.of(Batch.whole(new Seq(value)));
          }
        });
  }

  /** Whether it surely gives a truth. Some text can be counted, but is no condition. */
  private static boolean isTest(Expr counted) {
    return counted instanceof Comparison || counted instanceof Logic;
  }

  /** Counts without making a column of truths. */
  private Operator matchesOf(MemberExpr test, Operator input, Execution run) {
    try (Pull<Integer> counts =
        Loops.each(input, run, traits(), batch -> test.matches(batch).length)) {
      Integer count = counts.next();
      if (count == null) {
        return Operators.scan(null, 1);
      }
      long total = 0;
      for (; count != null; count = counts.next()) {
        total += count;
      }
      return Operators.of(Batch.whole(Seq.of(Values.narrow(total))));
    }
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    Object value =
        members.isEmpty() ? aggregate.ofNothing() : aggregate.of(Batch.whole(members), run);
    return new Seq(new ColumnBuilder(1).add(value).build());
  }

  @Override
  public boolean givesOneValue() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return aggregate.arguments();
  }

  @Override
  public String toString() {
    return aggregate.toString();
  }

  @Override
  public @Nullable Column applyToEach(Segments groups) {
    return GroupsWithin.aggregate(aggregate, groups);
  }
}
