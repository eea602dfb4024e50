package dev.spar.core.stream;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;

/** Passes every member on, in batches that have their positions and some neighbours. */
public record Surround(Traits traits) implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return Loops.map(input, run, traits, batch -> batch);
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return "neighbours";
  }
}
