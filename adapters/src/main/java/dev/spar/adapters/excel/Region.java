package dev.spar.adapters.excel;

import dev.spar.core.exec.Pull;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a sheet that a script asks for.
 *
 * @param sheet a name, a number from 1, or null for the first visible one
 * @param first counted from 1, or from the end if negative; likewise {@code last}. 0 leaves it open
 * @param dropsMargins whether blank rows before and after the data are left out
 */
public record Region(
    @Nullable Object sheet, int first, int last, boolean dropsMargins, boolean trimsText) {
  static Region whole(@Nullable Object sheet) {
    return new Region(sheet, 0, 0, false, false);
  }

  boolean hasRange() {
    return first != 0 || last != 0;
  }

  /** Every row of the region, with blank ones where the sheet stores none. */
  Pull<SheetRow> rows(Book book) {
    int index = book.require(sheet);
    int count = first < 0 || last < 0 ? rowCount(book, index) : 0;
    int from = Math.max(0, first < 0 ? count + first : first - 1);
    int to = last == 0 ? CellName.MOST_ROWS : last < 0 ? count + last + 1 : last;
    return new Rows(book.rows(index), from, to);
  }

  private int rowCount(Book book, int index) {
    int count = 0;
    try (Pull<SheetRow> rows = book.rows(index)) {
      for (SheetRow row = nextKept(rows); row != null; row = nextKept(rows)) {
        count = row.index + 1;
      }
    }
    return count;
  }

  private @Nullable SheetRow nextKept(Pull<SheetRow> stored) {
    for (SheetRow row = stored.next(); row != null; row = stored.next()) {
      if (trimsText) {
        row.trim();
      }
      if (!dropsMargins || row.filledWidth() > 0) {
        return row;
      }
    }
    return null;
  }

  private final class Rows implements Pull<SheetRow> {
    private final Pull<SheetRow> stored;
    private int next;
    private int end;
    private boolean begun;
    private @Nullable SheetRow ahead;

    Rows(Pull<SheetRow> stored, int from, int to) {
      this.stored = stored;
      this.next = from;
      this.end = to;
    }

    @Override
    public @Nullable SheetRow next() {
      while (next < end && (ahead == null || ahead.index < next)) {
        ahead = nextKept(stored);
        if (ahead == null || (dropsMargins && ahead.index >= end)) {
          end = 0;
        }
      }
      if (next >= end || ahead == null) {
        return null;
      }
      int index = dropsMargins && !begun ? ahead.index : next;
      begun = true;
      next = index + 1;
      return ahead.index == index ? ahead : new SheetRow(index, 0);
    }

    @Override
    public void close() {
      end = 0;
      stored.close();
    }
  }
}
