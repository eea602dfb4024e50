package dev.spar.core.plan;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A recursive query: the input, then what a plan makes of it, then what it makes of that, until a
 * round gives no rows. The parts of the plan that do not depend on the last round run once.
 *
 * @param lastRound the leaf of {@code round} that stands for the rows of the round before
 * @param distinct whether a row that was already given is dropped
 */
public record Recursion(Plan round, Plan lastRound, Shape shape, boolean distinct) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return new Operator() {
      private final IdentityHashMap<Plan, Plan> fixedParts = new IdentityHashMap<>();
      private final KeyTable seen = new KeyTable(shape.size());
      private @Nullable Seq last;
      private boolean ended;

      @Override
      public @Nullable Task next() {
        if (ended) {
          return null;
        }
        Seq rows = all(last == null ? input : Plans.open(over(round, last), run));
        Column[] columns = Columns.fields(rows.column(), shape);
        int size = rows.size();
        if (distinct) {
          int before = seen.size();
          columns = Columns.gather(columns, seen.firstRows(seen.add(columns, size), before));
          size = seen.size() - before;
          run.job().memory().requireRoomFor(seen.bytes());
        }
        last = run.table(shape, columns, size);
        ended = size == 0;
        return Batch.of(last);
      }

      private Seq all(Operator rows) {
        Seq members = run.collect(rows);
        return members == null ? Seq.empty() : members;
      }

      private Plan over(Plan plan, Seq rows) {
        if (plan.equals(lastRound)) {
          return Plan.of(rows);
        } else if (!reaches(plan)) {
          return fixedParts.computeIfAbsent(plan, part -> Plan.of(all(Plans.open(part, run))));
        } else if (plan instanceof Plan.Combine combine) {
          List<Plan> inputs = combine.inputs().stream().map(each -> over(each, rows)).toList();
          return new Plan.Combine(inputs, combine.combination(), plan.location());
        }
        Plan.Apply apply = (Plan.Apply) plan;
        return over(apply.input(), rows).then(apply.step(), plan.location());
      }

      @Override
      public void close() {
        ended = true;
        input.close();
      }
    };
  }

  private boolean reaches(Plan plan) {
    return plan.equals(lastRound) || plan.inputs().stream().anyMatch(this::reaches);
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return distinct ? "recursive union" : "recursive union all";
  }
}
