package dev.spar.core.stream;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Step;
import java.util.List;

/** Streams one after another. Their morsels stay morsels, so the work on them stays parallel. */
public record Concatenation() implements Combination {
  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    // A batch's positions and neighbours were those of its own stream.
    return Operators.map(
        Operators.concat(inputs),
        batch -> Batch.of(Seq.table(batch.members().home(), batch.column())));
  }

  @Override
  public Step.Origin origin() {
    return Step.Origin.INPUT;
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
