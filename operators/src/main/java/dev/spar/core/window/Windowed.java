package dev.spar.core.window;

import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.SortKey;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds the values of window functions that share their partitions and their order. The records keep
 * the order of the input, also if they do not fit in memory.
 *
 * @param copied the fields of the input that the result has too
 */
public record Windowed(
    List<MemberExpr> partition, List<SortKey> order, List<WindowCall> calls, Shape copied)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    WindowOperator windows = new WindowOperator(this, run);
    return Operators.deferred(
        Operators.of(
            () -> null,
            () -> {
              try (windows) {
                input.close();
              }
            }),
        () -> windows.start(input));
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  /** The keys of the partition, those of the order, and the inputs of each call. */
  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>(partition);
    order.forEach(key -> all.add(key.value()));
    calls.forEach(call -> all.addAll(call.inputs()));
    return all;
  }

  @Override
  public String toString() {
    return calls + " over partitions " + partition + " in order " + order;
  }
}
