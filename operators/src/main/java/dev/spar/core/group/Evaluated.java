package dev.spar.core.group;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Origins;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch with the values that a summary needs of its members.
 *
 * @param inputs for each aggregate, a column for each of its inputs
 */
record Evaluated(Batch batch, Column[] keys, Column[][] inputs) {
  static Evaluated of(
      Batch batch, List<MemberExpr> keys, List<Aggregate> aggregates, Execution run) {
    List<MemberExpr> all = new ArrayList<>(keys);
    int[] ends = new int[aggregates.size() + 1];
    ends[0] = all.size();
    for (int i = 0; i < aggregates.size(); i++) {
      for (MemberExpr input : aggregates.get(i).inputs()) {
        all.add(input);
      }
      ends[i + 1] = all.size();
    }
    Column[] columns = Loops.values(batch, all);
    Origins.mark(columns, run);
    Column[][] inputs = new Column[aggregates.size()][];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = Arrays.copyOfRange(columns, ends[i], ends[i + 1]);
    }
    return new Evaluated(batch, Arrays.copyOf(columns, ends[0]), inputs);
  }

  static List<MemberExpr> argumentsOf(List<Aggregate> aggregates) {
    List<MemberExpr> all = new ArrayList<>();
    for (Aggregate aggregate : aggregates) {
      all.addAll(aggregate.arguments());
    }
    return all;
  }

  /** Some of its rows, which then have no place in the stream. */
  Evaluated gather(int[] rows) {
    Column[][] picked = new Column[inputs.length][];
    Arrays.setAll(picked, i -> Columns.gather(inputs[i], rows));
    return new Evaluated(
        Batch.of(new Seq(batch.column().gather(rows))), Columns.gather(keys, rows), picked);
  }

  /** Gives a range of the members to the accumulators, {@code groups} counting from its start. */
  void addTo(GroupStates states, int from, int to, int[] groups) {
    addTo(states, from, to, groups, null);
  }

  /** Likewise, given the {@linkplain GroupedRows#sizes sizes} if they are known. */
  void addTo(GroupStates states, int from, int to, int[] groups, int @Nullable [] sizes) {
    Batch range = batch.range(batch.from() + from, batch.from() + to);
    GroupedRows rows = new GroupedRows(range, groups, states.size(), sizes);
    for (int i = 0; i < inputs.length; i++) {
      Column[] columns = to - from == batch.size() ? inputs[i] : Columns.slice(inputs[i], from, to);
      states.accumulator(i).add(columns, rows);
    }
  }
}
