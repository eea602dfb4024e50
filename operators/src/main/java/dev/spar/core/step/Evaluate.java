package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.List;

/** {@code A.(x)}: the value of an expression for each member. */
public record Evaluate(MemberExpr value) implements BatchStep, Segmented {
  @Override
  public Seq apply(Batch batch, Execution run) {
    return new Seq(value.values(batch));
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(value);
  }

  @Override
  public String toString() {
    return "(" + value + ")";
  }

  @Override
  public Column applyToEach(Segments groups) {
    return groups.cut(groups.values(value), groups.offsets());
  }
}
