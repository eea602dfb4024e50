package dev.spar.core.group;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Step;
import java.util.List;

/**
 * {@code group(x:F;y:G)}: a record for each group, with values in which {@code ~} is that group.
 *
 * @param streams as for {@link Group}
 */
public record GroupTable(Grouping by, List<NamedExpr> values, GroupLayout layout, boolean streams)
    implements Step {
  @Override
  public Operator open(Operator input, Execution run) {
    return new GroupRecords(this, Subsets.of(input, by, streams, true, run), run);
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = by.keys();
    all.addAll(NamedExpr.values(values));
    return all;
  }

  @Override
  public String toString() {
    return by.describe("group", values);
  }
}
