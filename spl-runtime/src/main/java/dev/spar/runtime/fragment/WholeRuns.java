package dev.spar.runtime.fragment;

import dev.spar.core.aggregate.Count;
import dev.spar.core.data.Columns;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Step;
import dev.spar.runtime.cluster.RowBlock;
import dev.spar.runtime.cluster.RunningTask;
import dev.spar.runtime.cluster.TaskWork;
import dev.spar.runtime.cluster.Unsendable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Moves the borders of partitions to where runs of neighbours start. Each task first reads just its
 * leading run, which may go on from the partition before. That run then changes hands, and no other
 * row moves.
 *
 * @param by whose condition, if it has one, reads no further back than one member
 */
record WholeRuns(Grouping by, Context context) implements Repartition {
  /**
   * @param isAll whether no run is known to start in the partition
   */
  private record Head(List<RowBlock> rows, long size, boolean isAll) {}

  @Override
  public Partitions schedule(Plan.Combine node, FragmentRun run) {
    Partitions input = run.schedule(node.inputs().get(0));
    long most = run.sizes.mostCollected() / input.count() + run.driver.batchRows();
    List<Head> heads = run.ask(input, rows -> task -> sendHead(rows, most, task), Head.class);
    return new Partitions(
        input.count(),
        task -> {
          if (task > 0 && heads.get(task).isAll) {
            return Partitions.of(List.of());
          }
          List<RowBlock> gained = new ArrayList<>();
          for (int later = task + 1;
              later < heads.size() && (later == task + 1 || heads.get(later - 1).isAll);
              later++) {
            gained.addAll(heads.get(later).rows);
          }
          Plan own = input.plans().apply(task);
          return Partitions.concat(
              task == 0 ? own : Partitions.after(heads.get(task).size, own), Partitions.of(gained));
        },
        input.inputs());
  }

  private Pull<?> sendHead(Plan rows, long most, RunningTask task) {
    Execution run = task.run();
    List<Batch> read = new ArrayList<>();
    List<Long> sizes = new ArrayList<>();
    if (task.number() > 0) {
      run.readInTurn();
      Plan watched =
          Partitions.opening(same -> watched(Plans.open(rows, run), read, most + run.batchRows()));
      Step lengths =
          new Groups(
              new Grouping(by.fields(), by.kind(), false),
              List.of(PartialAggregation.field(Count.ofRows(context), "#rows")),
              new GroupLayout(true, false));
      try (Pull<Batch> runs = run.read(Plans.open(watched.then(lengths, Location.NOWHERE), run))) {
        for (Batch batch; sizes.size() < 2 && (batch = runs.next()) != null; ) {
          Arrays.stream(Columns.field(batch.column(), 0).toArray())
              .forEach(size -> sizes.add(((Number) Objects.requireNonNull(size)).longValue()));
        }
      } catch (SplException failure) {
        // One machine might never have read so far.
        throw failure.getClass() == SplException.class && failure.code().isCatchable()
            ? new Unsendable("")
            : failure;
      }
    }
    long size = sizes.isEmpty() ? 0 : sizes.get(0);
    List<RowBlock> head = new ArrayList<>();
    for (long left = size, i = 0; left > 0; i++) {
      Batch batch = read.get((int) i);
      int taken = (int) Math.min(left, batch.size());
      head.add(task.duplicate(batch.column().slice(0, taken), batch.members().home()));
      left -= taken;
    }
    task.send(RunningTask.DRIVER, new Head(head, size, sizes.size() < 2));
    return TaskWork.finished();
  }

  private static Operator watched(Operator rows, List<Batch> read, long most) {
    AtomicLong count = new AtomicLong();
    return Operators.map(
        rows,
        batch -> {
          if (count.getAndAdd(batch.size()) > most) {
            throw new Unsendable("a run of neighbours is too long to move");
          }
          read.add(batch);
          return batch;
        });
  }

  @Override
  public String toString() {
    return "move borders to where "
        + by.keys()
        + (by.kind() == Grouping.Kind.MARKED ? " holds" : " changes");
  }
}
