package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.job.Job;
import dev.spar.core.key.Codes;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Segmented;
import dev.spar.core.step.Segments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The members in the order of their keys; those that tie keep their order.
 *
 * @param spills whether it works within the job's memory, as {@code sortx} does
 */
public record Sort(SortKeys keys, boolean spills) implements Segmented {
  @Override
  public Operator open(Operator input, Execution run) {
    if (spills) {
      return ExternalSort.of(input, keys, ExternalSort.ALL, run);
    }
    return Operators.deferred(input, () -> Operators.scan(sortAll(input, run), run.batchRows()));
  }

  private @Nullable Seq sortAll(Operator input, Execution run) {
    Seq members = run.receiver(input);
    if (members == null) {
      return null;
    }
    // Every batch of the output reaches all over these rows, so they are not worth copying again.
    Materializer.handOver(members.column(), run, null);
    return applyWhole(members, run);
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    // A key's effects might change the sequence.
    Column snapshot = members.column().share();
    return new Seq(snapshot.gatherShared(keys.sort(members, run.job())));
  }

  @Override
  public List<MemberExpr> expressions() {
    return keys.expressions();
  }

  @Override
  public String toString() {
    return (spills ? "sortx(" : "sort(") + keys + ")";
  }

  @Override
  public Column applyToEach(Segments groups) {
    return firstOfEach(groups, Integer.MAX_VALUE);
  }

  /** The first so many of each group, in sorted order. */
  public Column firstOfEach(Segments groups, int limit) {
    Column[] values = keys.checked(groups.values(keys.expressions()));
    int[] offsets = groups.offsets();
    if (keys.ordersCodes()) {
      values = Codes.sortableInRanges(values, offsets, groups.size());
    }
    Job job = groups.run().job();
    int[] rows =
        limit == Integer.MAX_VALUE
            ? keys.ordering().sortEach(values, offsets, groups.size(), job)
            : keys.ordering().firstOfEach(values, offsets, groups.size(), limit, job);
    int[] ends = new int[groups.size() + 1];
    for (int list = 0; list < groups.size(); list++) {
      ends[list + 1] = ends[list] + Math.min(limit, offsets[list + 1] - offsets[list]);
    }
    return groups.cut(groups.items().gather(rows), ends);
  }
}
