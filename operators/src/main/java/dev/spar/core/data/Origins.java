package dev.spar.core.data;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a temporary record one record when several holders each copy it, as {@code maxp} and {@code
 * minp} do in one {@code groups}. Rows get a number that their copies inherit, by which a {@link
 * Materializer} knows them again. With one holder, which is usual, nothing is numbered.
 */
public final class Origins {
  /** Of a row that has not been numbered. */
  static final long NONE = 0;

  private static final AtomicLong NEXT = new AtomicLong(NONE + 1);

  private Origins() {}

  /** Numbers the temporary rows of columns that will be kept apart. */
  public static void mark(Column[] columns, Object run) {
    if (haveSeveralHolders(columns, run)) {
      for (Column column : columns) {
        mark(column, run);
      }
    }
  }

  /** Replaces columns that were kept apart by ones in which each row has one copy. */
  public static void reunite(Column[] columns, Object run) {
    if (haveSeveralHolders(columns, run)) {
      Materializer.copyTogether(columns, run);
    }
  }

  private static boolean haveSeveralHolders(Column[] columns, Object run) {
    int holders = 0;
    for (Column column : columns) {
      holders += Materializer.holdsTemporaries(column, run) ? 1 : 0;
    }
    return holders > 1;
  }

  private static void mark(Column column, Object run) {
    if (column instanceof CodedColumn coded && coded.pool() instanceof Lists lists) {
      mark(lists.items(), run);
    } else if (column.store() != null) {
      mark(column.store(), run);
    } else if (Materializer.holdsTemporaries(column, run)) {
      for (int i = 0; i < column.size; i++) {
        mark(Materializer.storeOf(column.get(i)), run);
      }
    }
  }

  private static void mark(@Nullable Store store, Object run) {
    if (store != null && store.owner() == run && numberRows(store)) {
      for (int field = 0; field < store.shape().size(); field++) {
        mark(store.column(field), run);
      }
    }
  }

  /** Whether any row lacked a number. A copy may have only some from its sources. */
  private static boolean numberRows(Store store) {
    synchronized (store) {
      long[] known = store.origins == null ? new long[0] : store.origins;
      if (known.length == store.size() && Arrays.stream(known).allMatch(origin -> origin != NONE)) {
        return false;
      }
      long first = NEXT.getAndAdd(store.size());
      long[] origins = Arrays.copyOf(known, store.size());
      Arrays.setAll(origins, row -> origins[row] == NONE ? first + row : origins[row]);
      store.origins = origins;
      return true;
    }
  }
}
