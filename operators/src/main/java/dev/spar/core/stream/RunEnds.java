package dev.spar.core.stream;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a run of a cursor's members ends. The key is evaluated in chunks that double, so a
 * short run costs little and a long one goes by columns.
 */
public final class RunEnds implements Extent {

  private final MemberExpr key;

  /** Whether true starts a run. If not, a run lasts while the key is true. */
  private final boolean marksStart;

  private int chunk = Thresholds.RUN_FIRST_CHUNK_ROWS;

  /** The keys of {@code evaluated}, from the member at {@code offset} on. */
  private Column keys = Column.empty();

  private @Nullable Seq evaluated;
  private int offset;
  private @Nullable Object first;
  private boolean begun;
  private boolean complete;

  private RunEnds(Cursor cursor, MemberExpr key, boolean marksStart) {
    this.key = key;
    this.marksStart = marksStart;
    key.loopsOver(cursor);
    if (key.traits().isPositional()) {
      cursor.surround(key.traits());
    }
  }

  /**
   * The next run of {@code for cs;x}, or null at the end: members with equal keys, or up to the
   * next one whose key is true. Given the same key again, it evaluates no member twice.
   */
  public static @Nullable Seq next(Cursor cursor, MemberExpr key) {
    synchronized (cursor) {
      RunEnds runs = cursor.runs;
      if (runs == null || runs.key != key) {
        runs = new RunEnds(cursor, key, true);
        cursor.runs = runs;
      }
      runs.begun = false;
      runs.complete = false;
      return cursor.fetch(runs);
    }
  }

  /** For {@code fetch(;x)}: members with equal keys or, if the key is a boolean, while it holds. */
  public static Extent extent(Cursor cursor, MemberExpr key) {
    return new RunEnds(cursor, key, false);
  }

  @Override
  public boolean isComplete() {
    return complete;
  }

  @Override
  public int endIn(Batch batch) {
    for (int at = batch.from(); at < batch.to(); at++) {
      if (evaluated != batch.members() || at < offset || at >= offset + keys.size()) {
        evaluate(batch, at);
      }
      if (!continues(keys.get(at - offset))) {
        complete = true;
        return at;
      }
    }
    return batch.to();
  }

  private boolean continues(@Nullable Object value) {
    if (!begun) {
      begun = true;
      first = value;
      return marksStart || !Boolean.FALSE.equals(value);
    }
    if (marksStart && (value instanceof Boolean || first instanceof Boolean)) {
      return !Values.isTrue(value);
    }
    return first instanceof Boolean ? Values.isTrue(value) : Values.equal(first, value);
  }

  private void evaluate(Batch batch, int from) {
    int count = key.traits().isSequential() ? 1 : Math.min(chunk, batch.to() - from);
    chunk = Math.min(2 * chunk, Thresholds.RUN_LARGEST_CHUNK_ROWS);
    try {
      keys = key.values(batch.range(from, from + count));
    } catch (SplException failure) {
      if (count == 1) {
        throw failure;
      }
      chunk = 1; // The member that fails may lie beyond this run.
      keys = key.values(batch.range(from, from + 1));
    }
    evaluated = batch.members();
    offset = from;
  }
}
