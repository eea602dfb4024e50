package dev.spar.core.stream;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Streams one after another. Their morsels stay morsels, so the work on them stays parallel. */
public record Concatenation() implements Combination {
  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    Deque<Operator> remaining = new ArrayDeque<>(inputs);
    Operator joined =
        Operators.of(
            () -> {
              for (; !remaining.isEmpty(); remaining.remove().close()) {
                Task task = remaining.element().next();
                if (task != null) {
                  return task;
                }
              }
              return null;
            },
            () -> {
              while (!remaining.isEmpty()) {
                remaining.remove().close();
              }
            });
    // A batch's positions and neighbours were those of its own stream.
    return Operators.map(
        joined, batch -> Batch.of(Seq.table(batch.members().home(), batch.column())));
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "conjx";
  }
}
