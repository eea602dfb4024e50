package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.NamedExpr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a {@link GroupTable}'s values as one loop over the stream of groups. The keys wait in a
 * queue meanwhile, since that loop may cut its batches differently.
 */
final class GroupRecords implements Operator {
  private record Values(Column[] columns, int size) {}

  private record Keys(Column[] columns, int size) {}

  private final GroupTable step;
  private final Execution run;
  private final Pull<Values> results;
  private final Deque<Keys> keys = new ArrayDeque<>();
  private int keysTaken;
  private @Nullable Shape shape;
  private boolean wasEmpty;

  GroupRecords(GroupTable step, Pull<Subsets> subsets, Execution run) {
    this.step = step;
    this.run = run;
    Traits traits = Loops.traitsOf(NamedExpr.values(step.values()));
    results = Loops.each(Passes.spread(subsets, this::groupsOf, run), run, traits, this::valuesOf);
  }

  private Seq groupsOf(Subsets subsets) {
    if (shape == null) {
      Shape source = subsets.members().shape();
      shape = step.layout().shape(step.by(), source, NamedExpr.names(step.values(), source));
      wasEmpty = subsets.members().isEmpty();
    }
    keys.add(new Keys(subsets.keys(), subsets.size()));
    return subsets.groups();
  }

  private Values valuesOf(Batch groups) {
    Column[] given = Loops.values(groups, NamedExpr.values(step.values()));
    Column[] columns = new Column[step.values().size()];
    for (int i = 0, next = 0; i < columns.length; i++) {
      columns[i] =
          step.values().get(i).value() == null ? Column.nulls(groups.size()) : given[next++];
    }
    return new Values(columns, groups.size());
  }

  @Override
  public @Nullable Task next() {
    Values values = results.next();
    if (values == null || shape == null) {
      return null;
    }
    GroupLayout layout = step.layout();
    return Batch.ofNullable(
        wasEmpty
            ? layout.empty(shape, run)
            : layout.table(shape, takeKeys(values.size), values.columns, values.size, run));
  }

  private Column[] takeKeys(int count) {
    List<Column[]> parts = new ArrayList<>();
    for (int wanted = count; wanted > 0; ) {
      Keys head = keys.element();
      int taken = Math.min(wanted, head.size - keysTaken);
      parts.add(Columns.slice(head.columns, keysTaken, keysTaken + taken));
      wanted -= taken;
      keysTaken += taken;
      if (keysTaken == head.size) {
        keys.remove();
        keysTaken = 0;
      }
    }
    Column[] columns = new Column[step.by().fields().size()];
    Arrays.setAll(columns, i -> Columns.concat(parts.stream().map(part -> part[i]).toList()));
    return columns;
  }

  @Override
  public void close() {
    results.close();
  }
}
