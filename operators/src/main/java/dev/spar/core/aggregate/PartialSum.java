package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;

/**
 * One of the two halves of a sum that is split among tasks. The first gives a task's part, which
 * may outgrow a long, and the second the total of the parts.
 */
public record PartialSum(MemberExpr value, boolean isOfParts) implements UnaryAggregate {
  @Override
  public Accumulator accumulator(Execution run) {
    return new Half(isOfParts, new Sums());
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public String toString() {
    return "sum(" + value + ")";
  }

  private record Half(boolean isOfParts, Sums sums) implements Accumulator.Mergeable {
    @Override
    public void add(Column[] inputs, GroupedRows rows) {
      if (isOfParts) {
        sums.addParts(inputs[0], rows.groups(), rows.groupCount());
      } else {
        sums.add(inputs, rows);
      }
    }

    @Override
    public void merge(Accumulator later, int[] groups, int groupCount) {
      sums.merge(((Half) later).sums, groups, groupCount);
    }

    @Override
    public Column finish() {
      return isOfParts ? sums.finish() : sums.parts();
    }

    @Override
    public long bytes() {
      return sums.bytes();
    }
  }
}
