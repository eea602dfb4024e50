package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.Loops;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the best rows of a stream, holding little more than those at any time. */
final class TopNBuffer {

  /** Must find the same rows among its choices from parts as it would in the whole. */
  interface Choice {
    int[] of(Column[] keys, int count);
  }

  private TopNBuffer() {}

  /** The chosen rows in the order of their choice; null if the input yields no batch. */
  static @Nullable KeyedRange of(
      Operator input,
      Traits traits,
      Function<Batch, KeyedRange> keyed,
      Choice choice,
      Execution run) {
    List<KeyedRange> held = new ArrayList<>();
    long rows = 0;
    long cutAt = Thresholds.TOP_CUT_ROWS;
    try (Pull<KeyedRange> parts =
        Loops.each(input, run, traits, batch -> chosen(keyed.apply(batch), choice, run))) {
      for (KeyedRange part = parts.next(); part != null; part = parts.next()) {
        held.add(part);
        rows += part.size() + 1L;
        if (rows > cutAt) {
          KeyedRange best = chosen(KeyedRange.join(held, run), choice, run);
          held.clear();
          held.add(best);
          rows = best.size();
          cutAt = 2 * rows + Thresholds.TOP_CUT_ROWS;
        }
      }
    }
    if (held.size() <= 1) {
      return held.isEmpty() ? null : held.get(0);
    }
    return chosen(KeyedRange.join(held, run), choice, run);
  }

  private static KeyedRange chosen(KeyedRange rows, Choice choice, Execution run) {
    return KeyedRange.join(List.of(rows.gather(choice.of(rows.keys(), rows.size()), run)), run);
  }

  /** The members as a stream. They are all in memory already, so its batches need no copying. */
  static Operator stream(@Nullable Seq members, Execution run) {
    if (members != null && members.size() > run.batchRows()) {
      Materializer.handOver(members.column(), run, null);
    }
    return Operators.scan(members, run.batchRows());
  }
}
