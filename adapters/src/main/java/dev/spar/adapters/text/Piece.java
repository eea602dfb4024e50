package dev.spar.adapters.text;

import dev.spar.core.data.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that start in a range of the text, as columns. The lists have an item for each column.
 *
 * @param end where the next row starts
 * @param before the evidence that reading it began with
 * @param after that with its own added, by which its values are typed
 * @param decisive the position of the last value that changed the column's rule, or -1
 * @param spansLines whether one of its records holds a line end
 */
record Piece(
    long start,
    long end,
    int rows,
    List<Column> columns,
    List<TypeEvidence> before,
    List<TypeEvidence> after,
    List<Long> decisive,
    boolean spansLines,
    @Nullable ParseFault flaw) {

  Piece begunWith(List<TypeEvidence> known) {
    return new Piece(start, end, rows, columns, known, after, decisive, spansLines, flaw);
  }

  /** The first column whose dates or numbers could be read in two ways, or -1. */
  int ambiguousColumn() {
    for (int column = 0; column < after.size(); column++) {
      if (after.get(column).isAmbiguous()) {
        return column;
      }
    }
    return -1;
  }
}
