package dev.spar.adapters.table;

import dev.spar.adapters.table.RawRow.Kind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the header of a table below titles, comments and details. It is the first row, unless a
 * later one fills more of the table and there is evidence for it.
 */
public final class HeaderFinder {
  /** How many rows after the first may be the header. */
  private static final int CANDIDATES = 50;

  /** How many rows are judged, from the first that is filled and no comment. */
  public static final int ROWS = CANDIDATES + 20;

  private final List<RawRow> rows;
  private final boolean tidies;

  private HeaderFinder(List<RawRow> rows, boolean tidies) {
    this.rows = rows;
    this.tidies = tidies;
  }

  /**
   * The header among the first rows of a file or sheet; null if they are all blank.
   *
   * @param tidies false to skip only titles, and to let the first row stand in doubt
   */
  public static @Nullable TableHeader find(List<RawRow> rows, boolean tidies) {
    HeaderFinder finder = new HeaderFinder(rows, tidies);
    int first = finder.next(0, row -> !row.isBlank());
    if (first == rows.size()) {
      return null;
    }
    int body = tidies ? finder.next(first, HeaderFinder::counts) : first;
    if (body > first && body < rows.size()) {
      TableHeader header = finder.from(body);
      if (finder.followsComments(header.index(), first, body)) {
        return header;
      }
    }
    return finder.from(first);
  }

  /** Whether the rows that are judged are counted from this one on. */
  public static boolean counts(RawRow row) {
    return !row.isBlank() && !isComment(row) && !row.isFence();
  }

  static boolean isComment(RawRow row) {
    return row.cell(0) instanceof String text
        && (text.startsWith("# ") || (row.extent() == 1 && text.equals("#")));
  }

  static boolean namesGroups(RawRow row) {
    return row.filledCount() > 1 && !isComment(row) && !row.hasValue();
  }

  private int next(int from, Predicate<RawRow> wanted) {
    int index = from;
    while (index < rows.size() && !wanted.test(rows.get(index))) {
      index++;
    }
    return index;
  }

  /** A line such as {@code # of seats,name} is itself the header, unless a better one follows. */
  private boolean followsComments(int index, int first, int body) {
    RawRow header = rows.get(index);
    RawRow comment = rows.get(first);
    if (comment.isFence() || (startsWithText(header) && hasValuesBelow(index))) {
      return true;
    }
    boolean isProse =
        comment.filledCount() != header.filledCount()
            || comment.filledCount() == 1
            || body - first > 1
            || (comment.cell(1) instanceof String text && text.startsWith(" "));
    return isProse
        && startsWithText(header)
        && (!header.hasValue() || comment.extent() < header.extent());
  }

  private TableHeader from(int first) {
    int best = first;
    for (int index = first + 1; index < Math.min(rows.size(), first + 1 + CANDIDATES); index++) {
      if (fillsMore(index, best) && startsWithText(rows.get(index)) && fitsRowsBelow(index)) {
        best = index;
      }
      if (!tidies && rows.get(index - 1).extent() > 1) {
        return new TableHeader(rows, best < index && hasEvidence(best) ? best : first, null);
      }
    }
    return best == first || hasEvidence(best)
        ? new TableHeader(rows, best, null)
        : new TableHeader(rows, first, tidies ? rows.get(best) : null);
  }

  /** A header may leave its first cell empty, but a lone cell above a blank row is a title. */
  private boolean fillsMore(int index, int earlier) {
    RawRow row = rows.get(index);
    RawRow other = rows.get(earlier);
    boolean firstCounts = other.filledCount() == 1 && row.filledCount() > 1 && isAfterBlank(index);
    int from = row.firstFilled() < other.firstFilled() && !firstCounts ? row.firstFilled() + 1 : 0;
    for (int column = from; column < row.extent(); column++) {
      if (row.fills(column) && !other.fills(column)) {
        return row.filledCount() > 1;
      }
    }
    return false;
  }

  private static boolean startsWithText(RawRow row) {
    return row.kind(row.firstFilled()) == Kind.TEXT;
  }

  /** Whether it fills the table below it, and is not just a record with a cell too many. */
  private boolean fitsRowsBelow(int index) {
    RawRow row = rows.get(index);
    List<RawRow> below =
        rows.subList(index + 1, rows.size()).stream().filter(other -> !other.isBlank()).toList();
    RawRow above = rows.get(index - 1);
    int widest = below.stream().mapToInt(RawRow::extent).max().orElse(0);
    for (int i = 0; i < widest; i++) {
      int column = i;
      boolean isNamedAbove = above.fills(column) && namesGroups(above);
      if (!row.fills(column)
          && !isNamedAbove
          && column != row.firstFilled() - 1
          && holdsForMost(below, other -> other.fills(column))) {
        return false;
      }
    }
    List<RawRow> records = below.stream().filter(other -> other.filledCount() > 1).toList();
    if (holdsForMost(below, other -> other.extent() >= row.extent())
        || (isAfterBlank(index)
            && holdsForMost(records, other -> other.extent() >= row.extent()))) {
      return true;
    }
    return !row.hasValue() && hasEvidence(index) && !interruptsValues(index);
  }

  private boolean interruptsValues(int index) {
    RawRow above = rows.get(index - 1);
    return index + 1 < rows.size()
        && above
            .filledColumns()
            .anyMatch(
                column ->
                    above.kind(column).isValue()
                        && above.kind(column) == rows.get(index + 1).kind(column));
  }

  private static boolean holdsForMost(List<RawRow> some, Predicate<RawRow> test) {
    return 2 * some.stream().filter(test).count() > some.size();
  }

  private boolean hasEvidence(int index) {
    return isAfterBlank(index) || hasValuesBelow(index);
  }

  private boolean isAfterBlank(int index) {
    return index > 0 && rows.get(index - 1).isBlank();
  }

  private boolean hasValuesBelow(int index) {
    RawRow row = rows.get(index);
    return row.filledColumns()
        .anyMatch(column -> row.kind(column) == Kind.TEXT && isMostlyValues(column, index + 1));
  }

  private boolean isMostlyValues(int column, int from) {
    int values = 0;
    int texts = 0;
    for (RawRow row : rows.subList(from, rows.size())) {
      Kind kind = row.kind(column);
      values += kind.isValue() ? 1 : 0;
      texts += kind == Kind.TEXT && row.filledCount() > 1 ? 1 : 0;
    }
    return values > 0 && values >= texts;
  }
}
