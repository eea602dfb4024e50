package dev.spar.core.loop;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Collector;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Traits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each batch of a stream its place and its neighbours, so that the stream is one loop. */
final class Windows implements Operator {
  private final Pull<Batch> input;
  private final Execution run;
  private final Traits traits;

  /** The last window, whose tail the next one starts with. */
  private @Nullable Batch last;

  private @Nullable Column tail;
  private long seen;

  Windows(Operator input, Execution run, Traits traits) {
    this.input = run.read(input);
    this.run = run;
    this.traits = traits;
  }

  @Override
  public @Nullable Task next() {
    Batch batch = input.next();
    if (batch == null) {
      return rest();
    }
    if (batch.whole()) {
      if (batch.from() == 0 && batch.to() < batch.members().size() && traits.readsNeighbours()) {
        pin(batch.members().column());
      }
      return batch;
    }
    seen += batch.size();
    if (!traits.readsNeighbours()) {
      return new Batch(batch.members(), batch.from(), batch.to(), seen - batch.to(), false);
    }
    return needsWholeStream() ? all(batch) : slide(batch);
  }

  /** With effects, a write to a neighbour must reach the one row that is passed on. */
  private boolean needsWholeStream() {
    return traits.behind() == Traits.UNBOUNDED
        || traits.ahead() == Traits.UNBOUNDED
        || (!traits.isPure() && traits.ahead() > 0);
  }

  private @Nullable Batch all(Batch first) {
    Collector whole = new Collector(run);
    for (Batch batch = first; batch != null; batch = input.next()) {
      whole.add(batch);
    }
    Seq members = whole.finish(run);
    return members == null ? null : Batch.whole(members);
  }

  private Batch slide(Batch batch) {
    Batch previous = last;
    int start = previous == null ? 0 : Math.min(traits.behind(), previous.to());
    Column members = batch.column();
    pin(members);
    if (previous != null) {
      members = run.join(List.of(tail != null ? tail : tailOf(previous), members));
    }
    int end = Math.max(start, members.size() - traits.ahead());
    Seq window =
        Seq.table(
            batch.members().isTable() && members.store() != null
                ? members.store()
                : batch.members().home(),
            members);
    Batch result = new Batch(window, start, end, seen - members.size(), false);
    last = result;
    // A pure reader must not see what later steps write; one with effects must see its own writes.
    tail = traits.isPure() ? run.keep(tailOf(result)) : null;
    return result;
  }

  /** Batches are copied apart, so a record that two of them can pass on must not be a temporary. */
  private void pin(Column members) {
    if (traits.has(Traits.Flag.NEIGHBOUR_MEMBER)) {
      Materializer.handOver(members, run, null);
    } else {
      Materializer.pinReferences(members, run);
    }
  }

  private Column tailOf(Batch window) {
    return window
        .members()
        .column()
        .slice(Math.max(0, window.to() - traits.behind()), window.members().size());
  }

  /** The members that were held back because the stream might have gone on. */
  private @Nullable Batch rest() {
    Batch previous = last;
    last = null;
    return previous == null || previous.to() == previous.members().size()
        ? null
        : previous.range(previous.to(), previous.members().size());
  }

  @Override
  public void close() {
    last = null;
    input.close();
  }
}
