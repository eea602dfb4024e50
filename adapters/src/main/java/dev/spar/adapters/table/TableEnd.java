package dev.spar.adapters.table;

import dev.spar.adapters.table.RawRow.Kind;
import dev.spar.core.exec.Pull;
import dev.spar.core.value.Spaces;
import dev.spar.core.value.Typing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows at the end of a file that are no records: notes, and a total above them. */
public final class TableEnd {
  /** How many filled rows at the end are judged. */
  public static final int ROWS = 50;

  private static final double ROUNDING_OF_FLOATS = 1e-11;

  private static final Set<String> TOTAL_WORDS =
      Set.of(
          "total",
          "totals",
          "grand total",
          "grand totals",
          "overall total",
          "overall",
          "sum",
          "sums",
          "subtotal",
          "sub-total",
          "sum total",
          "summe",
          "gesamt",
          "gesamtsumme",
          "gesamtergebnis",
          "insgesamt",
          "total général",
          "somme",
          "total general",
          "total geral",
          "suma",
          "soma",
          "totale",
          "totale complessivo",
          "totaal",
          "eindtotaal",
          "summa",
          "totalt",
          "i alt",
          "yhteensä",
          "razem",
          "celkem",
          "összesen",
          "toplam",
          "итого",
          "всего",
          "合计",
          "总计",
          "合計",
          "總計",
          "総計",
          "小计",
          "합계",
          "총계");

  private TableEnd() {}

  /**
   * The rows after the table's last record, from the top down.
   *
   * @param upwards the rows below the header, from the last one up
   * @param recordsAbove reads the records above a row, which is asked for only to check a total
   */
  public static List<Skipped> find(
      TableHeader header, Iterator<RawRow> upwards, Function<RawRow, Pull<RawRow>> recordsAbove) {
    List<RawRow> loose = new ArrayList<>();
    RawRow last = nextFull(header, upwards, loose);
    if (last == null) {
      return List.of();
    }
    List<Skipped> skipped = new ArrayList<>();
    if (isTotalShaped(last) && addsUp(last, recordsAbove)) {
      while (upwards.hasNext()) {
        RawRow above = upwards.next();
        if (!above.isBlank()) {
          break;
        }
        skipped.add(0, new Skipped(above, "a blank row"));
      }
      skipped.add(new Skipped(last, "a total of the rows above"));
    }
    Collections.reverse(loose);
    int firstNote = skipped.isEmpty() ? firstNote(header, loose) : 0;
    for (RawRow row : loose.subList(firstNote, loose.size())) {
      String what = row.isFence() ? "a code fence" : "a note";
      skipped.add(new Skipped(row, row.isBlank() ? "a blank row" : what));
    }
    return skipped;
  }

  /** The next row that is neither blank nor like a note. Those on the way are added to a list. */
  private static @Nullable RawRow nextFull(
      TableHeader header, Iterator<RawRow> upwards, List<RawRow> loose) {
    for (int notes = 0; notes < ROWS && upwards.hasNext(); ) {
      RawRow row = upwards.next();
      if (!row.isBlank() && !header.isNoteShaped(row)) {
        return row;
      }
      notes += row.isBlank() ? 0 : 1;
      loose.add(row);
    }
    return null;
  }

  /** Where the notes start, with the blank rows above them; the list's size if it has none. */
  private static int firstNote(TableHeader header, List<RawRow> loose) {
    int afterRecord = 0;
    for (int i = 0; i < loose.size(); i++) {
      RawRow row = loose.get(i);
      if (row.isBlank()) {
        continue;
      }
      int units = header.units() == null ? 0 : 1;
      if (row.isFence()
          || (i > afterRecord && !isDoubleSpaced(header))
          || row.firstFilled() < header.firstColumn()
          || header.heads(row.firstFilled(), units, Kind::isValue)) {
        return afterRecord;
      }
      afterRecord = i + 1;
    }
    return loose.size();
  }

  /** A blank row sets nothing apart where one follows every row. */
  private static boolean isDoubleSpaced(TableHeader header) {
    List<RawRow> below = header.below();
    return below.size() > 3
        && below.get(0).isBlank()
        && below.get(2).isBlank()
        && below.get(3).filledCount() > 1;
  }

  /** Whether its only text is a word for a total, and all else in it is numbers. */
  static boolean isTotalShaped(RawRow row) {
    return row.filledColumns().anyMatch(column -> isTotalWord(row.text(column)))
        && row.has(Kind.NUMBER)
        && row.filledColumns()
                .filter(
                    column -> row.kind(column) != Kind.NUMBER && row.kind(column) != Kind.MISSING)
                .count()
            == 1;
  }

  private static boolean isTotalWord(String text) {
    boolean hasColon = text.endsWith(":") || text.endsWith("：");
    String word = hasColon ? Spaces.trim(text.substring(0, text.length() - 1)) : text;
    return TOTAL_WORDS.contains(word.toLowerCase(Locale.ROOT));
  }

  /** Each column is added up with either decimal mark, since its type is not yet known. */
  private static boolean addsUp(RawRow total, Function<RawRow, Pull<RawRow>> recordsAbove) {
    int[] columns =
        total.filledColumns().filter(column -> total.kind(column) == Kind.NUMBER).toArray();
    DoubleSummaryStatistics[] sums = new DoubleSummaryStatistics[2 * columns.length];
    Arrays.setAll(sums, i -> new DoubleSummaryStatistics());
    try (Pull<RawRow> records = recordsAbove.apply(total)) {
      for (RawRow record = records.next(); record != null; record = records.next()) {
        for (int i = 0; i < columns.length; i++) {
          Object cell = record.cell(columns[i]);
          SpelledNumber spelled =
              cell instanceof String text ? SpelledNumber.of(Spaces.trim(text)) : null;
          if (spelled != null) {
            sums[2 * i].accept(valueOf(spelled.preferring(false)));
            sums[2 * i + 1].accept(valueOf(spelled.preferring(true)));
          } else if (cell instanceof Number number) {
            sums[2 * i].accept(number.doubleValue());
          }
        }
      }
    }
    return Arrays.stream(sums).anyMatch(sum -> sum.getCount() > 0)
        && IntStream.range(0, columns.length)
            .allMatch(
                i ->
                    isSum(total, columns[i], sums[2 * i], false)
                        || isSum(total, columns[i], sums[2 * i + 1], true));
  }

  /** As far as the total's own digits go, since it may have been rounded. */
  private static boolean isSum(
      RawRow total, int column, DoubleSummaryStatistics sum, boolean comma) {
    Object cell = total.cell(column);
    String digits =
        cell instanceof Number
            ? total.text(column)
            : Objects.requireNonNull(SpelledNumber.of(total.text(column))).preferring(comma);
    int places = digits.contains(".") ? digits.length() - digits.indexOf('.') - 1 : 0;
    double lastPlace = Math.pow(10, -places - (digits.endsWith("%") ? 2 : 0));
    double largest =
        sum.getCount() == 0
            ? 0
            : Math.max(Math.abs(sum.getSum()), Math.max(sum.getMax(), -sum.getMin()));
    return Math.abs(sum.getSum() - valueOf(digits)) <= lastPlace / 2 + largest * ROUNDING_OF_FLOATS;
  }

  private static double valueOf(String digits) {
    Number number = Typing.fileNumber(digits);
    return number == null ? Double.NaN : number.doubleValue();
  }
}
