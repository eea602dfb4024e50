package dev.spar.core.window;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.SortKey;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Adds the values of window functions that share their partitions and their order. The records keep
 * the order of the input, all of which is held in memory.
 *
 * @param copied the fields of the input that the result has too
 */
public record Windowed(
    List<MemberExpr> partition, List<SortKey> order, List<WindowCall> calls, Shape copied)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          Seq members = run.collect(input);
          return Operators.scan(members == null ? null : applyWhole(members, run), run.batchRows());
        });
  }

  @Override
  public Seq applyWhole(Seq members, Execution run) {
    Partitions rows = new Partitions(members, partition, order, run.job());
    int[] positions = new int[members.size()];
    for (int position = 0; position < positions.length; position++) {
      positions[rows.order[position]] = position;
    }

    Column[] columns =
        Arrays.copyOf(Columns.fields(members.column(), copied), copied.size() + calls.size());
    for (int call = 0; call < calls.size(); call++) {
      run.job().checkCancelled();
      columns[copied.size() + call] = calls.get(call).values(rows).gather(positions);
    }
    Shape shape =
        Shape.of(
            Stream.concat(copied.names().stream(), calls.stream().map(WindowCall::name)).toList());
    return run.table(shape, columns, members.size());
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>(partition);
    order.forEach(key -> all.add(key.value()));
    for (WindowCall call : calls) {
      all.addAll(call.arguments());
      all.addAll(call.frame().expressions());
    }
    return all;
  }

  @Override
  public String toString() {
    return calls + " over partitions " + partition + " in order " + order;
  }
}
