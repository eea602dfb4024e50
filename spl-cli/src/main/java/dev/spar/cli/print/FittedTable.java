package dev.spar.cli.print;

import dev.spar.api.Fields;
import dev.spar.api.Members;
import dev.spar.api.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows, cut to a terminal's width, over a line that counts what there is. */
public final class FittedTable extends TablePrinter {
  private static final int MOST_ROWS = 40;
  private static final int NARROWEST_TEXT = 12;
  private static final int GAP = 2;

  private final int columns;

  FittedTable(OutputStream out, int columns) {
    super(out);
    this.columns = columns;
  }

  @Override
  void printRows(List<String> fields, Iterator<? extends @Nullable Object> members, Object whole)
      throws IOException {
    TextPage page = new TextPage(fields, take(members, MOST_ROWS), columns);
    int fieldsShown = printPage(page);
    int shown = page.rows().size();
    long all = whole instanceof Members list ? list.size() : shown;
    if (whole instanceof Rows rows) {
      for (Members batch = rows.nextBatch(); batch != null; batch = rows.nextBatch()) {
        all += batch.size();
      }
    }
    String rowCount =
        whole instanceof Fields
            ? "a record"
            : count(shown, all, page.names().isEmpty() ? "member" : "row");
    printFooter(rowCount, fieldsShown, page);
  }

  /** Prints members that a cursor starts with. */
  public void printStart(Members first) throws IOException {
    TextPage page = new TextPage(first.fields(), first, columns);
    printFooter(
        first.isEmpty() ? "a cursor at its end" : "the start of a cursor", printPage(page), page);
  }

  /** Gives the number of columns that fit. */
  private int printPage(TextPage page) throws IOException {
    int[] room = fit(page);
    write(page.heading(room));
    for (String[] row : page.rows()) {
      write(page.line(row, room) + "\n");
    }
    flush();
    return room.length;
  }

  private void printFooter(String rows, int fieldsShown, TextPage page) throws IOException {
    int fields = page.names().size();
    write(
        "("
            + rows
            + (fieldsShown < fields ? ", " + count(fieldsShown, fields, "field") : "")
            + ")\n");
    flush();
  }

  /** Takes the columns that fit at their narrowest, then shares out the room that is left. */
  private int[] fit(TextPage page) {
    int[] needed = page.widths();
    int[] room = new int[needed.length];
    int free = columns + GAP;
    int count = 0;
    for (; count < needed.length; count++) {
      // A number that is cut would read as another number.
      int least = page.isNumeric(count) ? needed[count] : Math.min(needed[count], NARROWEST_TEXT);
      if (count > 0 && least + GAP > free) {
        break;
      }
      room[count] = Math.min(least, columns);
      free -= room[count] + GAP;
    }
    for (int before = -1; free != before; ) {
      before = free;
      for (int column = 0; column < count && free > 0; column++) {
        if (room[column] < needed[column]) {
          room[column]++;
          free--;
        }
      }
    }
    return Arrays.copyOf(room, count);
  }

  private static String count(long shown, long all, String noun) {
    StringBuilder digits = new StringBuilder().append(all);
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return (shown < all ? shown + " of " : "") + digits + " " + noun + (all == 1 ? "" : "s");
  }
}
