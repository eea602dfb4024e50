package dev.spar.core.window;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Folds values over frames that move forward. A frame is a stretch whose suffixes are folded, and
 * then a stretch that grows. Nothing is ever subtracted, which would spoil a sum of floats. Of a
 * long stretch it holds the suffixes of one segment, and one suffix for each other segment.
 */
final class SlidingFold {
  private final IntFunction<@Nullable Object> values;
  private final BinaryOperator<@Nullable Object> fold;
  private final int segmentRows;
  private int lastStart;

  /** Where the two stretches meet, and where the second ends. */
  private int split;

  private int reached;
  private @Nullable Object grown;

  /** For each segment, counted back from the split, the fold of all that lies between the two. */
  private final List<@Nullable Object> following = new ArrayList<>();

  /** The suffixes of one segment, from its end backwards. */
  private final List<@Nullable Object> suffixes = new ArrayList<>();

  private int segment;

  SlidingFold(
      IntFunction<@Nullable Object> values,
      BinaryOperator<@Nullable Object> fold,
      int segmentRows) {
    this.values = values;
    this.fold = fold;
    this.segmentRows = segmentRows;
  }

  /** The fold of the values from {@code start} up to {@code end}; null if there are none. */
  @Nullable Object over(int start, int end) {
    // Adding months to a datetime may step back, from January 30 at noon to January 31 at dawn.
    if (start > split || end < reached || start < lastStart) {
      split = Math.max(start, Math.min(end, reached));
      reached = split;
      grown = null;
      following.clear();
    }
    lastStart = start;
    for (; reached < end; reached++) {
      grown = fold.apply(grown, values.apply(reached));
    }
    return fold.apply(start == split ? null : suffix(start), grown);
  }

  private @Nullable Object suffix(int start) {
    int wanted = (split - 1 - start) / segmentRows;
    if (following.isEmpty()) {
      Object later = null;
      for (int each = 0; each <= wanted; each++) {
        following.add(later);
        later = load(each, start);
      }
    } else if (wanted != segment) {
      load(wanted, start);
    }
    return suffixes.get((split - 1 - start) % segmentRows);
  }

  /** Folds a segment's suffixes, back to {@code start} at most, and returns the longest. */
  private @Nullable Object load(int number, int start) {
    segment = number;
    suffixes.clear();
    Object folded = following.get(number);
    int end = split - number * segmentRows;
    for (int at = end - 1; at >= Math.max(start, end - segmentRows); at--) {
      folded = fold.apply(values.apply(at), folded);
      suffixes.add(folded);
    }
    return folded;
  }
}
