package dev.spar.core.step;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.Conditions;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Values;
import java.util.List;

/** The members for which a condition is true. */
public record Select(MemberExpr condition) implements ExpressionStep, Segmented {
  @Override
  public Select with(MemberExpr copy) {
    return new Select(copy);
  }

  @Override
  public Seq apply(Batch batch, Execution run) {
    Conditions.refuseFieldAssignment(condition, batch);
    int[] kept = condition.matches(batch);
    if (kept.length == batch.size() && batch.to() <= batch.members().size()) {
      return new Seq(batch.column());
    }
    for (int i = 0; !isPure() && i < kept.length; i++) {
      kept[i] =
          kept[i] < batch.members().size() ? kept[i] : -1; // The condition may have deleted it.
    }
    if (isPure()
        && batch.members().column() instanceof CodedColumn rows
        && rows.explicitCodes() == null
        && rows.first() == 0) {
      return new Seq(new CodedColumn(rows.pool(), kept, kept.length, false));
    }
    return batch.members().gather(kept);
  }

  @Override
  public boolean isPure() {
    return condition.traits().isPure();
  }

  @Override
  public Origin origin() {
    return Origin.INPUT;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of(condition);
  }

  @Override
  public String toString() {
    return "select(" + condition + ")";
  }

  @Override
  public Column applyToEach(Segments groups) {
    int[] kept = Values.whereTrue(groups.values(condition));
    return groups.regroup(groups.items().gather(kept), kept);
  }
}
