package dev.spar.core.data;

import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/**
 * The right to lengthen a column in the spare room of its arrays, which makes {@code x=x|v} cheap.
 * It passes from each result to the next. The shorter columns never see what lies beyond them, and
 * a second attempt to lengthen one of those takes a copy.
 */
public final class Growth {
  private int appends;

  /** Whether the column was made here, so that no other has a claim on its spare room. */
  private boolean ownsArrays;

  private @Nullable Object index;

  private Growth() {}

  /** Takes it from a column, or else begins afresh. */
  public static Growth takenFrom(Column column) {
    Growth held = null;
    if (column.growth != null) {
      synchronized (column) {
        held = column.growth;
        column.growth = null;
      }
    }
    return held != null ? held : new Growth();
  }

  /**
   * Whether it came from a column that has been lengthened again and again, and so never changes.
   */
  public boolean isSteady() {
    return appends >= Thresholds.APPENDS_BEFORE_SHARING;
  }

  /** What an earlier holder of a steady one knew about the leading members. */
  public @Nullable Object index() {
    return index;
  }

  public void keepIndex(Object known) {
    index = known;
  }

  /** The column that this was taken from with more at its end. The result then holds this. */
  public Column extend(Column column, Column more) {

    boolean inPlace = isSteady() && ownsArrays && more.size * 4L < column.size;
    Column result =
        inPlace ? Columns.append(column.onSameArrays(), more) : Columns.concat(column, more);
    if (result == more) {
      return result;
    }
    ownsArrays |= result != column;
    appends++;
    if (isSteady()) { // Not before, since the first write to a shared column copies it.
      result.share();
    }
    synchronized (result) {
      result.growth = this;
    }
    return result;
  }
}
