package dev.spar.core.step;

import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first run of members for which a condition is true. Nothing after its end is evaluated. */
public record FirstRun(MemberExpr condition) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    run.readSparingly();
    Traits inOrder = traits().and(Traits.of(Traits.Flag.STATE));
    Pull<Batch> batches = Loops.each(input, run, inOrder, batch -> batch);
    return new Operator() {
      private boolean started;
      private boolean ended;

      @Override
      public @Nullable Task next() {
        Batch batch = ended ? null : batches.next();
        if (batch == null) {
          return null;
        }
        Conditions.refuseFieldAssignment(condition, batch);
        Context loop = condition.enter(batch);
        int start = batch.from();
        int end = start;
        for (; end < batch.to(); end++) {
          if (condition.holdsAt(loop, end)) {
            started = true;
          } else if (started) {
            break;
          } else {
            start++;
          }
        }
        Batch kept = Batch.of(batch.members().slice(start, end));
        if (end < batch.to()) {
          close();
        }
        return kept;
      }

      @Override
      public void close() {
        ended = true;
        batches.close();
      }
    };
  }

  @Override
  public boolean stopsEarly() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(condition);
  }

  @Override
  public String toString() {
    return "select@c(" + condition + ")";
  }
}
