package dev.spar.core.group;

import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.step.Step;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ways through a stream that the steps of this package share. */
final class Passes {
  private Passes() {}

  private record Done<T>(Batch batch, T result) {}

  /**
   * Does {@code work} on each batch of a sequence, on any thread, and takes the results in order.
   */
  static <T> void inOrder(
      Seq members,
      Traits traits,
      Execution run,
      Function<Batch, T> work,
      BiConsumer<Batch, T> taker) {
    if (members.isEmpty()) {
      return;
    }
    if (Operators.endOfBatch(members, 0, members.size(), run.batchRows()) == members.size()
        && !traits.has(Traits.Flag.CAPTURES)) {
      Batch all = Batch.whole(members);
      taker.accept(all, work.apply(all));
      return;
    }
    Operator batches = Operators.scan(members, run.batchRows());
    try (Pull<Done<T>> results =
        Loops.each(batches, run, traits, batch -> new Done<>(batch, work.apply(batch)))) {
      for (Done<T> done = results.next(); done != null; done = results.next()) {
        taker.accept(done.batch, done.result);
      }
    }
  }

  /** All of a stream, or null if it stands for null. A sequence in memory is not copied. */
  static @Nullable Seq whole(Operator input, Execution run) {
    try (Pull<Batch> batches = run.read(input)) {
      Collector parts = new Collector(run);
      Batch batch = batches.next();
      Batch range = batch != null && batch.whole() ? batch.range(batch.from(), batch.from()) : null;
      for (; range != null && batch != null && follows(batch, range); batch = batches.next()) {
        range = range.range(range.from(), batch.to());
      }
      if (range != null) {
        if (batch == null && range.size() == range.members().size()) {
          return range.members();
        }
        parts.add(range);
      }
      for (; batch != null; batch = batches.next()) {
        parts.add(batch);
      }
      return parts.finish(run);
    }
  }

  private static boolean follows(Batch batch, Batch before) {
    return batch.members() == before.members() && batch.from() == before.to();
  }

  /** A step's result on all of its input. */
  static Operator onWhole(Operator input, Step step, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          Seq members = whole(input, run);
          return Operators.scan(
              members == null ? null : step.applyWhole(members, run), run.batchRows());
        });
  }

  /** The members of the sequence that is made of each item, in batches. */
  static <T> Operator spread(Pull<T> items, Function<T, Seq> members, Execution run) {
    return new Operator() {
      private @Nullable Seq current;
      private int position;

      @Override
      public @Nullable Task next() {
        Seq sequence = current;
        if (sequence == null || position == sequence.size()) {
          T item = items.next();
          sequence = item == null ? null : members.apply(item);
          current = sequence;
          position = 0;
        }
        if (sequence == null) {
          return null;
        }
        int from = position;
        position = Operators.endOfBatch(sequence, from, sequence.size(), run.batchRows());
        return new Batch(sequence, from, position, 0, false);
      }

      @Override
      public void close() {
        current = null;
        items.close();
      }
    };
  }
}
