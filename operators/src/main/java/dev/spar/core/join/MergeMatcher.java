package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.sort.KeyedRange;
import dev.spar.core.sort.Ordering;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Matches the rows of one round of a {@link MergeJoin}, key by key. */
final class MergeMatcher {

  private final KeyedRange[] sides;
  private final Ordering ordering;
  private final MergeJoin.Kind kind;
  private final int batchRows;

  /** Each side's one key, if those of all sides compare as longs; else null. */
  private final long @Nullable [][] words;

  /** For each side, its first row that is not done with. */
  private final int[] starts;

  /** Where its rows with the current key end. */
  private final int[] ends;

  /** Its row in the next combination of those. */
  private final int[] current;

  /** Whether a side with fewer keys than another has seen a match for the rows at its start. */
  private final boolean[] matched;

  private boolean combining;
  private int leader;
  private int[][] rows = {};
  private int count;

  MergeMatcher(KeyedRange[] sides, Ordering ordering, MergeJoin.Kind kind, int batchRows) {
    this.sides = sides;
    this.ordering = ordering;
    this.kind = kind;
    this.batchRows = batchRows;
    words = wordsOf(sides);
    starts = new int[sides.length];
    Arrays.setAll(starts, side -> sides[side].from());
    ends = starts.clone();
    current = starts.clone();
    matched = new boolean[sides.length];
  }

  private static long @Nullable [][] wordsOf(KeyedRange[] sides) {
    long[][] words = new long[sides.length][0];
    boolean integers = true;
    boolean temporals = true;
    LogicalColumn model = null;
    boolean logical = true;
    for (int side = 0; side < sides.length; side++) {
      Column[] keys = sides[side].keys();
      if (keys.length == 1 && keys[0] instanceof WordColumn key && !key.mayHold(Type.NULL)) {
        words[side] = key.words();
        integers &= key.type().isInteger();
        temporals &= key.type().isTemporal();
        logical = false;
      } else if (keys.length == 1
          && keys[0] instanceof LogicalColumn key
          && !key.mayHold(Type.NULL)) {
        words[side] = key.physical().words();
        model = model == null ? key : model;
        logical &= model.comparesWith(key);
      } else if (keys.length > 0) {
        return null;
      }
    }
    return (model == null ? integers || temporals : logical) ? words : null;
  }

  KeyedRange[] sides() {
    return sides;
  }

  /** Whether a member of the last batch may be in the next one too. */
  boolean isWithinKey() {
    boolean within = combining;
    for (int side = 0; side < sides.length && count >= batchRows; side++) {
      within |= matched[side];
    }
    return within;
  }

  /** For each field of the next batch its rows, -1 for none; null when the round is over. */
  int @Nullable [][] next() {
    int capacity = 1;
    for (int side = 0; side < sides.length; side++) {
      capacity = Math.max(capacity, sides[side].to() - starts[side]);
    }
    rows = new int[kind.filters() ? 1 : sides.length][capacity];
    count = 0;
    if (words != null && sides.length == 2 && !kind.filters() && !combining) {
      addSimplePairs(words[0], words[1]);
    }
    while (combining
        ? count < Thresholds.MERGE_KEY_ROWS + batchRows
        : count < batchRows && findKey()) {
      addCombination();
    }
    for (int side = 0; side < rows.length; side++) {
      rows[side] = Arrays.copyOf(rows[side], count);
    }
    return count == 0 ? null : rows;
  }

  /** The usual case in one tight loop: two sides, until a key repeats in both or one side ends. */
  private void addSimplePairs(long[] left, long[] right) {
    boolean keepsLeft = !kind.needs(1);
    boolean keepsRight = !kind.needs(0);
    int leftEnd = sides[0].to();
    int rightEnd = sides[1].to();
    int i = starts[0];
    int j = starts[1];
    while (i < leftEnd && j < rightEnd) {
      long key = left[i];
      if (key < right[j]) {
        addPairIf(keepsLeft, i++, -1);
      } else if (key > right[j]) {
        addPairIf(keepsRight, -1, j++);
      } else {
        boolean leftRepeats = i + 1 < leftEnd && left[i + 1] == key;
        boolean rightRepeats = j + 1 < rightEnd && right[j + 1] == key;
        if (leftRepeats && rightRepeats) {
          break;
        }
        addPairIf(true, i, j);
        i += rightRepeats ? 0 : 1;
        j += leftRepeats ? 0 : 1;
      }
    }
    starts[0] = i;
    starts[1] = j;
  }

  private void addPairIf(boolean wanted, int left, int right) {
    if (wanted) {
      makeRoom();
      rows[0][count] = left;
      rows[1][count++] = right;
    }
  }

  /** Moves to the next key that gives rows. */
  private boolean findKey() {
    while (findLeader()) {
      boolean wanted = !matched[leader];
      for (int side = 0; side < sides.length; side++) {
        int end = starts[side];
        while (end < sides[side].to() && compare(side, end, leader, starts[leader]) == 0) {
          end++;
        }
        ends[side] = end;
        current[side] = starts[side];
        boolean present = end > starts[side];
        boolean excludes = kind == MergeJoin.Kind.UNMATCHED && side > 0;
        wanted &= present ? !excludes : !kind.needs(side);
      }
      if (wanted) {
        combining = true;
        return true;
      }
      passKey();
    }
    return false;
  }

  /** Finds the side with the least key, and among those one with the most keys. */
  private boolean findLeader() {
    leader = -1;
    for (int side = 0; side < sides.length; side++) {
      if (starts[side] < sides[side].to()) {
        int order = leader < 0 ? -1 : compare(side, starts[side], leader, starts[leader]);
        leader = (order < 0 || (order == 0 && isNarrower(leader, side))) ? side : leader;
      }
    }
    return leader >= 0;
  }

  /** A side with fewer keys stays where it is, for the leader's next key may match it too. */
  private void passKey() {
    for (int side = 0; side < sides.length; side++) {
      if (ends[side] > starts[side]) {
        matched[side] = isNarrower(side, leader);
        starts[side] = matched[side] ? starts[side] : ends[side];
      }
    }
  }

  private boolean isNarrower(int side, int other) {
    return words == null && sides[side].keys().length < sides[other].keys().length;
  }

  private int compare(int side, int row, int other, int otherRow) {
    return words != null
        ? Long.compare(words[side][row], words[other][otherRow])
        : ordering.compare(sides[side].keys(), row, sides[other].keys(), otherRow);
  }

  /** Adds the current combination and moves to the next, the last side varying fastest. */
  private void addCombination() {
    makeRoom();
    for (int side = 0; side < rows.length; side++) {
      rows[side][count] = current[side] < ends[side] ? current[side] : -1;
    }
    count++;
    for (int side = rows.length - 1; side >= 0; side--) {
      if (++current[side] < ends[side]) {
        return;
      }
      current[side] = starts[side];
    }
    combining = false;
    passKey();
  }

  private void makeRoom() {
    if (count == rows[0].length) {
      for (int side = 0; side < rows.length; side++) {
        rows[side] = Arrays.copyOf(rows[side], 2 * count);
      }
    }
  }
}
