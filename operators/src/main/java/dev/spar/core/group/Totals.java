package dev.spar.core.group;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;
import java.util.Objects;

/** {@code cs.total}: the value of one expression over aggregates, or the sequence of several. */
public record Totals(List<NamedAggregate> values) implements Step {
  private Groups asOneGroup() {
    return new Groups(Grouping.NONE, values, GroupLayout.USUAL);
  }

  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.map(
        asOneGroup().open(input, run),
        batch -> {
          Seq all = Seq.of(((Rec) Objects.requireNonNull(batch.members().get(0))).values());
          return Batch.whole(values.size() == 1 ? all : Seq.of(all));
        });
  }

  @Override
  public boolean givesOneValue() {
    return true;
  }

  @Override
  public List<MemberExpr> expressions() {
    return asOneGroup().expressions();
  }

  @Override
  public String toString() {
    return "total(" + Grouping.listed(values) + ")";
  }
}
