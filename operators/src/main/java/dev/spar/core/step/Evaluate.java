package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code A.(x)}: the value of an expression for each member. */
public record Evaluate(MemberExpr value) implements ExpressionStep, Segmented {
  @Override
  public Evaluate with(MemberExpr copy) {
    return new Evaluate(copy);
  }

  @Override
  public Seq apply(Batch batch, Execution run) {
    Seq values = new Seq(value.values(batch));
    return batch.whole() ? whole(values) : values;
  }

  /** Its result, given the values of all the members. */
  public static Seq whole(Seq values) {
    return hasKindButNoRecord(values.column(), 0, values.size())
        ? new Seq(Column.nulls(values.size()))
        : values;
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
  public @Nullable Column applyToEach(Segments groups) {
    Column values = groups.values(value);
    int[] offsets = groups.offsets();
    for (int list = 0; values.mayHold(Type.NULL) && list < groups.size(); list++) {
      if (hasKindButNoRecord(values, offsets[list], offsets[list + 1])) {
        return null;
      }
    }
    return groups.cut(values, offsets);
  }

  /** Such nulls would have a table's fields, and hide those of an outer loop. */
  private static boolean hasKindButNoRecord(Column values, int from, int to) {
    int at = from;
    while (values.store() != null && at < to && values.isNull(at)) {
      at++;
    }
    return at == to && to > from;
  }
}
