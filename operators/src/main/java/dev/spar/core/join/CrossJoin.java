package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Settler;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Select;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code xjoin} and {@code xjoinx}: every combination of members, in nested-loop order. The first
 * operand is streamed and the others are held.
 *
 * @param keepsUnmatched whether a row that finds no member of an operand goes on with null
 */
public record CrossJoin(List<Operand> operands, boolean keepsUnmatched) implements Combination {
  /**
   * @param condition filters its members, and sees the earlier operands under their names
   */
  public record Operand(String name, @Nullable MemberExpr condition) {
    @Override
    public String toString() {
      return condition == null ? name : name + " where " + condition;
    }
  }

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    MemberExpr condition = operands.get(0).condition;
    Operator first = Rows.orEmpty(inputs.get(0));
    Operator rows =
        Operators.map(
            condition == null ? first : new Select(condition).open(first, run),
            batch -> Batch.of(run.table(shape(1), new Column[] {batch.column()}, batch.size())));
    for (int operand = 1; operand < inputs.size(); operand++) {
      rows = new Stage(run.read(rows), inputs.get(operand), operand, run);
    }
    return rows;
  }

  private Shape shape(int operandCount) {
    return Shape.of(operands.subList(0, operandCount).stream().map(Operand::name).toList());
  }

  @Override
  public List<MemberExpr> expressions() {
    return operands.stream().map(Operand::condition).filter(Objects::nonNull).toList();
  }

  @Override
  public String toString() {
    return "cross join" + operands;
  }

  /** Adds one operand to the rows so far, a few at a time so that no batch is huge. */
  private final class Stage implements Operator {
    private final Pull<Batch> input;
    private final Operator operand;
    private final Shape shape;
    private final @Nullable MemberExpr condition;
    private final Execution run;
    private @Nullable Seq members;

    /** The members that pass, if that is the same for every row. */
    private int @Nullable [] passing;

    private @Nullable Batch rest;

    Stage(Pull<Batch> input, Operator operand, int number, Execution run) {
      this.input = input;
      this.operand = operand;
      this.shape = shape(number + 1);
      this.condition = operands.get(number).condition;
      this.run = run;
    }

    @Override
    public @Nullable Task next() {
      Batch rows = rest != null ? rest : input.next();
      if (rows == null) {
        return null;
      }
      Seq held = members != null ? members : Rows.held(operand, run);
      members = held;
      if (passing == null && rows.size() > 0 && !dependsOnRow()) {
        passing =
            condition == null ? Ints.range(0, held.size()) : condition.matches(Batch.whole(held));
      }
      int[] fixed = passing;
      int each = Math.max(1, fixed == null ? held.size() : fixed.length);
      int end = Math.min(rows.to(), rows.from() + Math.max(1, run.batchRows() / each));
      rest = end < rows.to() ? rows.range(end, rows.to()) : null;
      if (rest != null || shape.size() < operands.size()) {
        // A member that several batches refer to must not be copied for each.
        Settler.handOver(Columns.field(rows.column(), 0), run, null);
      }
      Task task = () -> extend(rows.range(rows.from(), end), held, fixed);
      if (condition != null && condition.traits().isSequential()) {
        run.quiesce();
        return task.compute();
      }
      return task;
    }

    private boolean dependsOnRow() {
      if (condition == null) {
        return false;
      }
      Traits traits = condition.traits();
      return traits.isSequential()
          || traits.has(Traits.Flag.OUTER_LOOP)
          || !Collections.disjoint(traits.names(), shape.names());
    }

    private Batch extend(Batch rows, Seq held, int @Nullable [] fixed) {
      Ints left = new Ints();
      Ints right = new Ints();
      for (int row = rows.from(); row < rows.to(); row++) {
        int[] matches = fixed != null ? fixed : matches(rows.members(), row, held);
        for (int match : matches.length == 0 && keepsUnmatched ? new int[] {-1} : matches) {
          left.add(row);
          right.add(match);
        }
      }
      Column earlier = rows.members().column().gather(left.toArray());
      Column[] columns = new Column[shape.size()];
      for (int field = 0; field < columns.length - 1; field++) {
        columns[field] = Columns.field(earlier, field);
      }
      columns[columns.length - 1] = held.column().gather(right.toArray());
      return Batch.of(run.table(shape, columns, left.size()));
    }

    private int[] matches(Seq rows, int row, Seq held) {
      MemberExpr test = Objects.requireNonNull(condition);
      Context loop = test.enterFrom(test.caller().enter(rows).moveTo(row), Batch.whole(held));
      return Rows.whereTrue(test.values(loop, 0, held.size()));
    }

    @Override
    public void close() {
      rest = null;
      input.close();
      operand.close();
    }
  }
}
