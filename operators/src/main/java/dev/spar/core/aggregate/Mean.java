package dev.spar.core.aggregate;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** A mean, from the sums and the counts of parts. */
public record Mean(MemberExpr sums, MemberExpr counts) implements Aggregate {
  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public List<MemberExpr> arguments() {
    return List.of(sums, counts);
  }

  @Override
  public Accumulator accumulator(Execution run) {
    Accumulator total = new PartialSum(sums, true).accumulator(run);
    Accumulator count = new Sum(counts).accumulator(run);
    return new Accumulator() {
      @Override
      public void add(Column[] inputs, GroupedRows rows) {
        total.add(new Column[] {inputs[0]}, rows);
        count.add(new Column[] {inputs[1]}, rows);
      }

      @Override
      public Column finish() {
        Column totals = total.finish();
        Column tallies = count.finish();
        ColumnBuilder means = new ColumnBuilder(totals.size());
        for (int group = 0; group < totals.size(); group++) {
          means.add(Arithmetic.divide(totals.get(group), tallies.get(group)));
        }
        return means.build();
      }

      @Override
      public long bytes() {
        return total.bytes() + count.bytes();
      }
    };
  }

  @Override
  public String toString() {
    return "sum(" + sums + ")/sum(" + counts + ")";
  }
}
