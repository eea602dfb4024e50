package dev.spar.adapters.table;

import dev.spar.adapters.table.RawRow.Kind;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The header of a table among the first rows of its file.
 *
 * @param top those rows, blank ones too
 * @param index the header's place among them
 * @param rival a later row that may be the header instead, if nothing shows which of them is
 */
public record TableHeader(List<RawRow> top, int index, @Nullable RawRow rival) {
  public RawRow row() {
    return top.get(index);
  }

  /** The rows below it, among the first ones. */
  public List<RawRow> below() {
    return top.subList(index + 1, top.size());
  }

  /**
   * What a row of group names above it calls a column, as in a cell that spans both rows; or empty.
   */
  public String nameAbove(int column) {
    return index > 0 && HeaderFinder.namesGroups(top.get(index - 1))
        ? top.get(index - 1).text(column)
        : "";
  }

  /** Fails if another row may be the header. */
  public void requireSure(String fileName, String unit, LongUnaryOperator numberOfPlace) {
    if (rival != null) {
      long first = numberOfPlace.applyAsLong(row().place());
      long second = numberOfPlace.applyAsLong(rival.place());
      String stated = "file(\"" + fileName + "\").header(";
      throw new SplException(
              ErrorCode.BAD_DATA,
              "%s, %s %d: this row fills more cells than %2$s %d, and either may be the header"
                  .formatted(fileName, unit, second, first))
          .hint(
              "State which, as in T(%s%d)) or T(%1$s%d)).".formatted(stated, first, second)
                  + (unit.equals("line")
                      ? " Or a value holds a separator that is not quoted."
                      : ""));
    }
  }

  /** The row of units straight below it, if there is one. */
  public @Nullable RawRow units() {
    RawRow next = below().isEmpty() ? null : below().get(0);
    boolean isUnits =
        next != null
            && next.filledColumns().noneMatch(column -> hasDigit(next.text(column)))
            && next.has(Kind.TEXT)
            && next.filledColumns().allMatch(column -> heads(column, 1, Kind.NUMBER::equals));
    return isUnits ? next : null;
  }

  private static boolean hasDigit(String text) {
    return text.chars().anyMatch(character -> character >= '0' && character <= '9');
  }

  /**
   * Whether the first records, from so many rows below it on, fill a column with just such cells.
   */
  boolean heads(int column, int from, Predicate<Kind> wanted) {
    boolean any = false;
    for (RawRow record : below().subList(from, below().size())) {
      Kind kind = record.kind(column);
      if (wanted.test(kind)) {
        any = true;
      } else if (kind != Kind.EMPTY && kind != Kind.MISSING && !mayBeNoRecord(record)) {
        return false;
      }
    }
    return any;
  }

  private boolean mayBeNoRecord(RawRow other) {
    return other.repeats(row()) || isNoteShaped(other) || TableEnd.isTotalShaped(other);
  }

  /** The table's first column, which is not the file's if the table is indented. */
  int firstColumn() {
    return below().stream()
        .filter(other -> other.filledCount() > 1)
        .mapToInt(RawRow::firstFilled)
        .reduce(row().firstFilled(), Math::min);
  }

  /** In a table of one column, no row looks different from a record. */
  boolean isNoteShaped(RawRow other) {
    return other.filledCount() == 1
        && (other.isFence()
            || (row().extent() - firstColumn() > 1
                && other.firstFilled() <= firstColumn()
                && other.kind(other.firstFilled()) == Kind.TEXT));
  }

  /** Whether a row that spells the same is a copy, rather than a record that happens to. */
  public boolean mayBeCopied() {
    return row().has(Kind.TEXT)
        && (row().filledCount() > 1 || heads(row().firstFilled(), 0, Kind::isValue));
  }

  /** The filled rows above it. */
  List<Skipped> skipped() {
    List<Skipped> skipped = new ArrayList<>();
    for (RawRow above : top.subList(0, index)) {
      if (!above.isBlank()) {
        String what = above.filledCount() == 1 ? "a title" : "details";
        skipped.add(
            new Skipped(
                above,
                above.isFence()
                    ? "a code fence"
                    : HeaderFinder.isComment(above) ? "a comment" : what));
      }
    }
    return skipped;
  }

  /** The names with a number after each that repeats an earlier one, as in SQL. */
  public static List<String> numbered(List<String> names) {
    Set<String> used = new LinkedHashSet<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (String name : names) {
      String unique = name;
      while (!used.add(unique)) {
        unique = name + (repeats.merge(name, 1, Integer::sum) - 1);
      }
    }
    return List.copyOf(used);
  }
}
