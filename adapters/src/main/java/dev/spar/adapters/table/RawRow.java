package dev.spar.adapters.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.Type;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Spaces;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row of a text or a sheet before any column has a type. Its cells are judged when asked for. */
public final class RawRow {
  /** What a cell holds, taken on its own. */
  enum Kind {
    EMPTY,
    /** A word for null or for a missing value. */
    MISSING,
    TEXT,
    FLAG,
    NUMBER,
    DATE;

    boolean isValue() {
      return this == NUMBER || this == DATE;
    }
  }

  private static final int LONGEST_EXCERPT = 60;

  private final long place;
  private final int size;
  private final IntFunction<@Nullable Object> cells;
  private final BitSet filled = new BitSet();

  /**
   * @param place where it is, in whatever its file counts
   * @param cells gives a cell's text as it stands, or the value that a sheet holds
   */
  public RawRow(long place, int size, IntPredicate isFilled, IntFunction<@Nullable Object> cells) {
    this.place = place;
    this.size = size;
    this.cells = cells;
    filled.set(0, size);
    for (int column = 0; column < size; column++) {
      if (!isFilled.test(column)) {
        filled.clear(column);
      }
    }
  }

  public long place() {
    return place;
  }

  /** Its cells, empty ones too. */
  public int size() {
    return size;
  }

  /** Its cells up to the last that is filled. */
  public int extent() {
    return filled.length();
  }

  public boolean isBlank() {
    return filled.isEmpty();
  }

  boolean fills(int column) {
    return filled.get(column);
  }

  public int filledCount() {
    return filled.cardinality();
  }

  int firstFilled() {
    return filled.nextSetBit(0);
  }

  IntStream filledColumns() {
    return filled.stream();
  }

  @Nullable Object cell(int column) {
    return fills(column) ? cells.apply(column) : null;
  }

  /** Trimmed, and empty for an empty cell. */
  public String text(int column) {
    Object cell = cell(column);
    return cell == null ? "" : Spaces.trim(Texts.of(cell));
  }

  /** The start of what it holds. */
  String excerpt() {
    String text = filledColumns().mapToObj(this::text).collect(Collectors.joining(", "));
    return text.length() <= LONGEST_EXCERPT ? text : text.substring(0, LONGEST_EXCERPT) + "...";
  }

  boolean has(Kind kind) {
    return hasAny(each -> each == kind);
  }

  public boolean hasValue() {
    return hasAny(Kind::isValue);
  }

  private boolean hasAny(Predicate<Kind> wanted) {
    int column = firstFilled();
    while (column >= 0 && !wanted.test(kind(column))) {
      column = filled.nextSetBit(column + 1);
    }
    return column >= 0;
  }

  /** Whether it opens or closes a block of code in Markdown. */
  boolean isFence() {
    return extent() == 1 && text(0).startsWith("```");
  }

  /** Whether its cells spell the same as another's. A file that was joined on brings its mark. */
  public boolean repeats(RawRow other) {
    return filled.equals(other.filled)
        && filledColumns()
            .allMatch(column -> text(column).replace("\uFEFF", "").equals(other.text(column)));
  }

  Kind kind(int column) {
    Object cell = cell(column);
    if (!(cell instanceof String)) {
      Type type = Type.of(cell);
      return cell == null
          ? Kind.EMPTY
          : type.isNumber() ? Kind.NUMBER : type.isTemporal() ? Kind.DATE : Kind.FLAG;
    }
    String text = text(column);
    if (NullWords.DEFAULT.contains(text) || NullWords.DEFAULT.meansMissing(text)) {
      return Kind.MISSING;
    } else if (SpelledNumber.of(text) != null) {
      return Kind.NUMBER;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Kind.FLAG;
    }
    byte[] utf8 = text.getBytes(UTF_8);
    boolean isDate =
        new SpelledDate(true).read(utf8, 0, utf8.length) != 0 || Typing.fileTemporal(text) != null;
    return isDate ? Kind.DATE : Kind.TEXT;
  }
}
