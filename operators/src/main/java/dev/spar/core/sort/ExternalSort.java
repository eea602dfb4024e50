package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Settler;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Traits;
import dev.spar.core.job.Memory;
import dev.spar.core.loop.Loops;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts in memory for as long as it may, and otherwise merges sorted runs from a file. */
final class ExternalSort implements Operator {
  /** The sort's own arrays: two words and two row numbers, and a key's codes. */
  private static final int WORKING_BYTES_A_ROW = 28;

  private final Ordering ordering;
  private final Execution run;
  private final Pull<Keyed> input;
  private final Memory.Reservation memory;
  private final SortedRuns runs;
  private final List<Keyed> held = new ArrayList<>();
  private @Nullable Operator output;

  ExternalSort(SortKeys keys, Operator input, Execution run) {
    this.ordering = keys.ordering();
    this.run = run;
    this.input =
        Loops.each(
            input, run, Loops.traitsOf(keys.expressions()), batch -> keyed(batch, keys, run));
    this.memory = run.job().memory().reservation();
    this.runs = new SortedRuns(ordering, run);
  }

  private static Keyed keyed(Batch batch, SortKeys keys, Execution run) {
    Column members = batch.column();
    Settler.pinRepeated(members, run); // Two blocks of the file would each make a record of it.
    if (!Settler.isWasteful(members, run)) {
      return new Keyed(members, keys.values(batch));
    }
    Traits traits = Loops.traitsOf(keys.expressions());
    if (traits.isPositional() || !traits.isPure()) {
      return Keyed.join(List.of(new Keyed(members, keys.values(batch))), run);
    }
    Column kept = run.keep(members);
    return new Keyed(kept, keys.values(Batch.of(new Seq(kept))));
  }

  @Override
  public @Nullable Task next() {
    if (output == null) {
      try {
        output = sortInput();
      } catch (RuntimeException failure) {
        close(); // The script may catch the error and run on for long.
        throw failure;
      }
    }
    Task task = output.next();
    if (task == null) {
      close();
    }
    return task;
  }

  private Operator sortInput() {
    for (Keyed part = input.next(); part != null; part = input.next()) {
      if (part.size() > 0 || held.isEmpty()) {
        held.add(part);
        // Joining the parts needs room for a second copy of them.
        if (!memory.tryGrow(2 * part.bytes(run) + (long) WORKING_BYTES_A_ROW * part.size())) {
          spill();
        }
      }
    }
    input.close();
    if (runs.isEmpty()) {
      return held.isEmpty() ? Operators.scan(null, 1) : inBatches(drain());
    }
    spill();
    return runs.merged();
  }

  private void spill() {
    held.removeIf(part -> part.size() == 0);
    if (!held.isEmpty()) {
      Keyed all = drain();
      runs.add(all, ordering.sort(all.keys(), all.size(), run.job()));
    }
    memory.close();
  }

  private Keyed drain() {
    if (held.size() > 1) {
      held.removeIf(part -> part.size() == 0);
    }
    Keyed all = Keyed.join(held, run);
    held.clear();
    return all;
  }

  private Operator inBatches(Keyed all) {
    int[] order = ordering.sort(all.keys(), all.size(), run.job());
    if (order.length <= run.batchRows()) {
      return Operators.of(all.batchOf(order, run));
    }
    all.pinReferences(run);
    return new Operator() {
      private int position;

      @Override
      public @Nullable Task next() {
        int from = position;
        int to = (int) Math.min(order.length, (long) from + run.batchRows());
        position = to;
        return from == to ? null : () -> all.batchOf(Arrays.copyOfRange(order, from, to), run);
      }

      @Override
      public void close() {
        position = order.length;
      }
    };
  }

  @Override
  public void close() {
    output = Operators.scan(null, 1);
    held.clear();
    memory.close();
    try (runs) {
      input.close();
    }
  }
}
