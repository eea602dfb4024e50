package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Traits;
import dev.spar.core.key.Codes;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.loop.Loops;
import dev.spar.core.spill.MemoryShare;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts in memory for as long as it may, and otherwise merges sorted runs from a file. It is given
 * all its rows, and then read as the stream of their members.
 */
public final class ExternalSort implements Operator {
  public static final int ALL = Integer.MAX_VALUE;

  /** The sort's own arrays: two words and two row numbers, and a key's codes. */
  private static final int WORKING_BYTES_A_ROW = 28;

  private final Ordering ordering;
  private final @Nullable KeyKinds codes;
  private final int limit;
  private final Execution run;
  private final MemoryShare memory;
  private final SortedRuns runs;
  private final List<KeyedRange> held = new ArrayList<>();
  private long heldRows;
  private long heldBytes;
  private long cutAt;
  private @Nullable Operator output;

  /**
   * @param codes null unless the keys follow the rule for {@link Codes}. It may know of more rows
   *     than the sort gets
   */
  public ExternalSort(Ordering ordering, @Nullable KeyKinds codes, Execution run) {
    this(ordering, codes, ALL, run);
  }

  private ExternalSort(Ordering ordering, @Nullable KeyKinds codes, int limit, Execution run) {
    this.ordering = ordering;
    this.codes = codes;
    this.limit = limit;
    this.run = run;
    memory = new MemoryShare(run.job());
    runs = new SortedRuns(ordering, run);
    cutAt = (long) limit + Thresholds.TOP_CUT_ROWS;
  }

  /** A stream in sorted order, of which the reader wants only the first {@code limit} members. */
  static Operator of(Operator input, SortKeys keys, int limit, Execution run) {
    ExternalSort sort =
        new ExternalSort(keys.ordering(), keys.ordersCodes() ? new KeyKinds() : null, limit, run);
    return Operators.deferred(
        Operators.of(
            () -> null,
            () -> {
              try (sort) {
                input.close();
              }
            }),
        () -> {
          try (Pull<KeyedRange> parts =
              Loops.each(
                  input,
                  run,
                  Loops.traitsOf(keys.expressions()),
                  batch -> sort.keyed(batch, keys))) {
            for (KeyedRange part = parts.next(); part != null; part = parts.next()) {
              sort.add(part);
            }
          } catch (RuntimeException failure) {
            sort.close(); // The script may catch the error and run on for long.
            throw failure;
          }
          return sort;
        });
  }

  /** On any thread. */
  private KeyedRange keyed(Batch batch, SortKeys keys) {
    Column members = batch.column();
    if (members.size() > limit) {
      return leaders(new KeyedRange(members, keys.values(batch)), keys.mayTurnToText(batch));
    }
    Materializer.pinRepeated(
        members, run); // Two blocks of the file would each make a record of it.
    if (!Materializer.isWasteful(members, run)) {
      return new KeyedRange(members, keys.values(batch));
    }
    Traits traits = Loops.traitsOf(keys.expressions());
    if (traits.isPositional() || !traits.isPure()) {
      return KeyedRange.join(List.of(new KeyedRange(members, keys.values(batch))), run);
    }
    Column kept = run.keep(members);
    return new KeyedRange(kept, keys.values(Batch.of(new Seq(kept))));
  }

  /** Of more rows than the limit, those that may be within it. They keep their order. */
  private KeyedRange leaders(KeyedRange rows, long mayTurnToText) {
    if (codes != null) {
      codes.note(rows.keys());
    }
    long asText = keysAsText();
    int[] kept =
        limit == 0
            ? new int[0]
            : CodeOrder.leaders(
                ordering,
                Codes.asText(rows.keys(), asText),
                mayTurnToText & ~asText,
                rows.size(),
                limit,
                run.job());
    return KeyedRange.join(List.of(rows.gather(kept, run)), run);
  }

  private long keysAsText() {
    return codes == null ? 0 : codes.mixed();
  }

  /** Takes more rows, which must be all those of their columns. */
  public void add(KeyedRange part) {
    if (part.size() == 0 && !held.isEmpty()) {
      return;
    }
    if (codes != null) {
      codes.note(part.keys());
    }
    hold(part);
    if (heldRows > cutAt) {
      hold(leaders(drain(), codes == null ? 0 : -1));
      cutAt = 2 * heldRows + Thresholds.TOP_CUT_ROWS;
    }
    if (heldRows > 0 && !memory.fits(heldBytes)) {
      spill();
    }
  }

  private void hold(KeyedRange part) {
    held.add(part);
    heldRows += part.size();
    // Joining the parts needs room for a second copy of them.
    heldBytes += 2 * part.bytes(run) + (long) WORKING_BYTES_A_ROW * part.size();
  }

  @Override
  public @Nullable Task next() {
    try {
      if (output == null) {
        output = sorted();
      }
      Task task = output.next();
      if (task == null) {
        close();
      }
      return task;
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  private Operator sorted() {
    if (runs.isEmpty()) {
      return held.isEmpty() ? Operators.scan(null, 1) : inBatches(drain());
    }
    spill();
    return runs.merged(keysAsText());
  }

  private void spill() {
    if (heldRows > 0) {
      runs.add(drain(), keysAsText());
    }
    memory.close();
  }

  private KeyedRange drain() {
    if (held.size() > 1) {
      held.removeIf(part -> part.size() == 0);
    }
    KeyedRange all = KeyedRange.join(held, run);
    held.clear();
    heldRows = 0;
    heldBytes = 0;
    return all;
  }

  private Operator inBatches(KeyedRange all) {
    Column[] keys = Codes.asText(all.keys(), keysAsText());
    int[] order =
        limit < all.size()
            ? ordering.first(keys, all.size(), limit, run.job())
            : ordering.sort(keys, all.size(), run.job());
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
    runs.close();
  }
}
