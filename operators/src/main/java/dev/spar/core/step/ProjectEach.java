package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/**
 * {@code A.conj(~.new(..))} or {@code A.conj(~.derive(..))}, for all the groups of a batch at once.
 *
 * @param project what is done to each group; its fields are pure and read none of the new fields
 * @param written the call as it was written, for a batch that is not groups of one table's records
 */
public record ProjectEach(Project project, Flatten written) implements BatchStep {
  @Override
  public Seq apply(Batch batch, Execution run) {
    Column groups = batch.column();
    Lists all = Lists.behind(groups);
    Lists lists = all == null ? null : all.pick((CodedColumn) groups, 0, groups.size());
    Context loop = written.value().enter(batch).ownedBy(run);
    Column tables =
        lists == null
            ? null
            : project.applyToEach(new Segments(loop, batch.from(), groups, lists, run));
    Lists made = tables == null ? null : Lists.behind(tables);
    return made == null ? written.apply(batch, run) : new Seq(made.items());
  }

  @Override
  public List<MemberExpr> expressions() {
    return project.expressions();
  }

  @Override
  public Traits traits() {
    return written.traits();
  }

  @Override
  public String toString() {
    return project + " in each group";
  }
}
