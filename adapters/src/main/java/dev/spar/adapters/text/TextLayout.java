package dev.spar.adapters.text;

import dev.spar.adapters.table.TableHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a file says about the rest.
 *
 * @param titles the header's names as they stand; none if the file has no rows at all
 * @param names the same with repeats numbered, one for each column
 * @param rowsStart the position of the first row
 * @param header null if there is none, or lines are not split
 * @param body null if every row from there on is a record
 */
record TextLayout(
    TextDialect dialect,
    List<String> titles,
    List<String> names,
    long rowsStart,
    @Nullable TableHeader header,
    @Nullable TextBody body) {
  TextLayout(TextDialect dialect, List<String> names, long rowsStart) {
    this(dialect, names, names, rowsStart, null, null);
  }

  /** Where the records end, if that may be before a position; else a position beyond it. */
  long rowsEndNear(long position) {
    return body == null ? Long.MAX_VALUE : body.rowsEndNear(position);
  }
}
