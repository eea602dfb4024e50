package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.Arrays;
import java.util.List;

/** The value for the last member of each group. */
public record Last(MemberExpr value) implements Aggregate {
  @Override
  public List<MemberExpr> arguments() {
    return List.of(value);
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new Collected(run) {
      @Override
      Column finish(Column all, Buckets byGroup) {
        int[] lasts = new int[byGroup.size()];
        Arrays.setAll(lasts, group -> byGroup.row(byGroup.offsets()[group + 1] - 1));
        return all.gather(lasts);
      }
    };
  }

  @Override
  public String toString() {
    return value.toString();
  }
}
