package dev.spar.core.group;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.key.KeyChanges;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.Retyped;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where runs begin in one batch, as far as that batch can tell; so batches are searched in
 * parallel.
 *
 * @param starts rows counted from the batch's first, which is always among them
 * @param keys the keys at those rows; none for a condition whose values were not asked for
 * @param marked whether a condition is true for the first row
 */
record RunStarts(int[] starts, Column[] keys, boolean marked) {
  /** For a batch that is not empty. */
  static RunStarts in(Batch batch, Grouping by, boolean wantsKeys) {
    List<MemberExpr> keys = by.keys();
    return by.kind() == Grouping.Kind.MARKED
        ? marked(batch, keys.get(0), wantsKeys)
        : ofEqual(Loops.values(batch, keys), batch.size(), by);
  }

  static RunStarts ofEqual(Column[] keys, int count, Grouping by) {
    byte[] differs = new byte[count];
    differs[0] = 1;
    for (Column key : keys) {
      KeyChanges.mark(key, by.matchesCodes(), differs);
    }
    int[] rows = new int[count + 1];
    int found = 0;
    for (int row = 0; row < count; row++) {
      rows[found] = row;
      found += differs[row];
    }
    int[] starts = Arrays.copyOf(rows, found);
    return new RunStarts(starts, Columns.gather(keys, starts), false);
  }

  private static RunStarts marked(Batch batch, MemberExpr condition, boolean wantsKeys) {
    boolean opensStream = batch.before() + batch.from() == 0;
    Object first = opensStream ? onFirstMember(batch, condition) : null;
    Batch rest = opensStream ? batch.range(batch.from() + 1, batch.to()) : batch;
    if (wantsKeys) {
      Column values = condition.values(rest);
      return marked(opensStream ? Columns.concat(Column.of(first), values) : values);
    }
    int[] hits = condition.matches(rest);
    boolean marked = hits.length > 0 && hits[0] == batch.from();
    int shift = marked ? 0 : 1;
    int[] starts = new int[hits.length + shift];
    for (int i = 0; i < hits.length; i++) {
      starts[i + shift] = hits[i] - batch.from();
    }
    return new RunStarts(starts, new Column[0], marked);
  }

  private static RunStarts marked(Column values) {
    Ints rows = new Ints();
    rows.add(0);
    for (int row = 1; row < values.size(); row++) {
      if (Values.isTrue(values.get(row))) {
        rows.add(row);
      }
    }
    int[] starts = rows.toArray();
    return new RunStarts(
        starts, new Column[] {values.gather(starts)}, Values.isTrue(values.get(0)));
  }

  /** It has no neighbour behind it, so a condition such as {@code day-day[-1]>1} may fail there. */
  private static @Nullable Object onFirstMember(Batch batch, MemberExpr condition) {
    try {
      return condition.valueAt(condition.enter(batch), batch.from());
    } catch (SplException failure) {
      if (failure instanceof Retyped) {
        throw failure;
      }
      return null;
    }
  }

  /** Whether its first row belongs to the last run of the batch before. */
  boolean continues(@Nullable RunStarts previous, Grouping by) {
    if (previous == null || by.kind() == Grouping.Kind.MARKED) {
      return previous != null && !marked;
    }
    for (int i = 0; i < keys.length; i++) {
      if (!KeyChanges.match(
          keys[i].get(0), previous.keys[i].get(previous.starts.length - 1), by.matchesCodes())) {
        return false;
      }
    }
    return true;
  }

  /** Where each of a range of the runs starts and the last one ends, counted from the first. */
  int[] offsets(int from, int to) {
    int[] offsets = new int[to - from + 1];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = starts[from + i] - starts[from];
    }
    return offsets;
  }
}
