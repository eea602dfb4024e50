package dev.spar.core.sort;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts several ordered inputs at common keys, by binary search. No row of a later round precedes
 * one of an earlier round, so each round can be merged or joined by itself, on any thread.
 */
public final class MergeRounds {
  /** Rows in order, in parts that are never empty. */
  public interface Input {
    @Nullable KeyedRange next();

    /** Whether it is known, without reading on, that there are no more parts. */
    boolean hasEnded();
  }

  private final List<? extends Input> inputs;
  private final Ordering ordering;

  /** What is left of each input's latest part. */
  private final @Nullable KeyedRange[] heads;

  public MergeRounds(List<? extends Input> inputs, Ordering ordering) {
    this.inputs = inputs;
    this.ordering = ordering;
    this.heads = new KeyedRange[inputs.size()];
  }

  public boolean isExhausted(int input) {
    return head(input) == null;
  }

  private @Nullable KeyedRange head(int input) {
    if (heads[input] == null && !inputs.get(input).hasEnded()) {
      heads[input] = inputs.get(input).next();
    }
    return heads[input];
  }

  /**
   * The next round's rows in the order of the inputs, or null at the end. Equal keys may span
   * rounds, but an earlier input's come first.
   */
  @Nullable List<KeyedRange> nextParts() {
    int bounding = boundingInput(Integer.MAX_VALUE);
    KeyedRange bound = bounding < 0 ? null : heads[bounding];
    List<KeyedRange> parts = new ArrayList<>();
    for (int input = 0; input < heads.length; input++) {
      take(input, bound, Integer.MAX_VALUE, input <= bounding, parts);
    }
    return parts.isEmpty() ? null : parts;
  }

  /** The task that merges the next round, or null at the end. */
  @Nullable Task nextMerged(Execution run) {
    List<KeyedRange> parts = nextParts();
    if (parts == null) {
      return null;
    }
    return () -> {
      KeyedRange all = KeyedRange.join(parts, run);
      return all.batchOf(ordering.sort(all.keys(), all.size(), run.job()), run);
    };
  }

  /**
   * For each input its rows of the next round, or null at the end. Rows that agree in their first
   * {@code width} keys are all in one round.
   */
  public @Nullable List<List<KeyedRange>> nextWholeKeys(int width) {
    int bounding = boundingInput(width);
    KeyedRange bound = bounding < 0 ? null : heads[bounding];
    List<List<KeyedRange>> round = new ArrayList<>(heads.length);
    boolean found = false;
    for (int input = 0; input < heads.length; input++) {
      round.add(new ArrayList<>(2));
      found |= take(input, bound, width, false, round.get(input));
    }
    // Only rows with the bound's key are left in that part, and they may go on in the next.
    for (int input = 0; !found && bound != null && input < heads.length; input++) {
      boolean more = true;
      while (more && head(input) != null) {
        more = take(input, bound, width, true, round.get(input)) && heads[input] == null;
      }
    }
    return found || bound != null ? round : null;
  }

  /** The first input whose part ends lowest among those that may go on; -1 if none may. */
  private int boundingInput(int width) {
    int lowest = -1;
    KeyedRange bound = null;
    for (int input = 0; input < heads.length; input++) {
      KeyedRange head = head(input);
      if (head != null
          && !inputs.get(input).hasEnded()
          && (bound == null || compareWithLast(head, head.to() - 1, bound, width) < 0)) {
        lowest = input;
        bound = head;
      }
    }
    return lowest;
  }

  /** Takes the rows that lie before the last row of {@code bound}; false if there are none. */
  private boolean take(
      int input, @Nullable KeyedRange bound, int width, boolean inclusive, List<KeyedRange> into) {
    KeyedRange head = heads[input];
    if (head == null) {
      return false;
    }
    int low = bound == null ? head.to() : head.from();
    for (int high = head.to(); bound != null && low < high; ) {
      int middle = (low + high) >>> 1;
      int order = compareWithLast(head, middle, bound, width);
      if (order < 0 || (order == 0 && inclusive)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low > head.from()) {
      into.add(head.range(head.from(), low));
      heads[input] = low == head.to() ? null : head.range(low, head.to());
    }
    return low > head.from();
  }

  private int compareWithLast(KeyedRange rows, int row, KeyedRange bound, int width) {
    return ordering.compare(rows.keys(), row, bound.keys(), bound.to() - 1, width);
  }
}
