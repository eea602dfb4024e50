package dev.spar.core.key;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;

/**
 * The keys of several batches, which wait to be added at once to a table that {@linkplain
 * KeyTable#outgrowsCache outgrows the cache}.
 */
public final class KeyBuffer {
  /** What a row that waits, with the rest of its batch, is taken to hold. */
  private static final int BYTES_A_ROW = 1024;

  private final List<Column[]> batches = new ArrayList<>();
  private int rows;

  /** Records may not wait: those of different batches would have to be boxed. */
  public static boolean takes(Column[] keys) {
    for (Column key : keys) {
      if (!key.type().isScalar()) {
        return false;
      }
    }
    return keys.length > 0;
  }

  /** How many rows are worth waiting for, beside a table of so many keys. */
  public static long worthwhileRows(int keyCount, Job job) {
    return Math.min(
        Math.max(Thresholds.GROUP_BACKLOG_ROWS, 2L * keyCount), job.memory().limit() / BYTES_A_ROW);
  }

  public void add(Column[] keys) {
    batches.add(keys);
    rows += keys[0].size();
  }

  public boolean isLongFor(int keyCount, Job job) {
    return rows >= worthwhileRows(keyCount, job);
  }

  public int rows() {
    return rows;
  }

  /** Empties it. There must have been a batch. */
  public Column[] take() {
    Column[] all = Columns.concatEach(batches);
    batches.clear();
    rows = 0;
    return all;
  }
}
