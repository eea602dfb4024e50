package dev.spar.core.kernel;

import dev.spar.core.data.Strings;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A boolean or small int that an expression gives for each string of a pool, kept for one run of a
 * plan. A pool never changes, and threads that race write equal values.
 */
public final class CodeMemo {
  public static final int UNKNOWN = 0;
  public static final int NULL = 1;

  private static final byte[] NONE = {};

  /** Clearing so many entries costs less than evaluating one row. */
  private static final int ENTRIES_A_ROW = 16;

  private @Nullable Strings pool;
  private @Nullable Object[] fixed = {};
  private long rowsSeen;
  private byte[] entries = NONE;

  /**
   * An entry for each code, counted from -1; none until there have been enough rows to pay.
   *
   * @param fixed all else that the expression reads
   */
  public static byte[] entries(
      Object site, Context loop, Strings pool, @Nullable Object[] fixed, int rows) {
    return loop.owner() instanceof Execution run
        ? ((CodeMemo) run.kept(site, CodeMemo::new)).entries(pool, fixed, rows)
        : NONE;
  }

  private synchronized byte[] entries(Strings wanted, @Nullable Object[] values, int rows) {
    if (pool != wanted || !Arrays.equals(fixed, values)) {
      pool = wanted;
      fixed = values;
      rowsSeen = 0;
      entries = NONE;
    }
    rowsSeen += rows;
    if (entries == NONE && rowsSeen >= wanted.size() / ENTRIES_A_ROW) {
      entries = new byte[wanted.size() + 1];
    }
    return entries;
  }

  public static int get(byte[] entries, int code) {
    return entries.length == 0 ? UNKNOWN : entries[code + 1] & 0xFF;
  }

  /**
   * An entry is its value plus two. One byte keeps the entries of a large dimension in the cache.
   */
  public static void put(byte[] entries, int code, long value, boolean isNull) {
    if (entries.length > 0 && value >= 0 && value + 2 <= 0xFF) {
      entries[code + 1] = (byte) (isNull ? NULL : value + 2);
    }
  }
}
