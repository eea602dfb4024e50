package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Rope;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code iterate(x,a)}: each member in turn gives its group's next value, from {@code ~~}. */
public record IterateAggregate(MemberExpr step, @Nullable MemberExpr start) implements Aggregate {
  @Override
  public List<MemberExpr> arguments() {
    return start == null ? List.of(step) : List.of(step, start);
  }

  @Override
  public boolean readsMembers() {
    return true;
  }

  @Override
  public Accumulator accumulator(Execution run) {
    return new Running();
  }

  @Override
  public String toString() {
    return "iterate(" + step + (start == null ? "" : "," + start) + ")";
  }

  private final class Running implements Accumulator {
    private @Nullable Object[] values = ArrayGrowth.NO_OBJECTS;
    private int size;

    @Override
    public void add(Column[] inputs, GroupedRows rows) {
      values = ArrayGrowth.of(values, rows.groupCount());
      Context loop = step.enter(rows.batch());
      for (int i = 0; i < rows.size(); i++) {
        int group = rows.groups()[i];
        int member = rows.batch().from() + i;
        if (group == size) { // Each group evaluates its own start, which may be a sequence to edit.
          values[size++] = start == null ? null : start.valueAt(loop, member);
        }
        loop.setRunning(values[group]);
        values[group] = step.expr().evalRope(loop.moveTo(member));
      }
    }

    @Override
    public Column finish() {
      return Column.of(Arrays.stream(values, 0, size).map(Rope::plain).toArray());
    }

    @Override
    public long bytes() {
      return 64L * values.length;
    }
  }
}
