package dev.spar.cli.print;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every row, in aligned columns. It holds a page at a time, so a column widens when a later page
 * needs that, and the titles come again if the fields change.
 */
class WholeTable extends TablePrinter {
  private static final int PAGE_ROWS = 5000;

  WholeTable(OutputStream out) {
    super(out);
  }

  @Override
  final void printRows(
      List<String> fields, Iterator<? extends @Nullable Object> members, Object whole)
      throws IOException {
    List<String> names = null;
    int[] widths = {};
    do {
      TextPage page =
          new TextPage(names == null ? fields : names, take(members, PAGE_ROWS), Integer.MAX_VALUE);
      int[] needed = page.widths();
      if (page.names().equals(names)) {
        for (int column = 0; column < widths.length; column++) {
          widths[column] = Math.max(widths[column], needed[column]);
        }
      } else {
        write(names == null ? "" : ending() + "\n");
        names = page.names();
        widths = needed;
        write(heading(page, widths));
      }
      for (String[] row : page.rows()) {
        write(line(page, row, widths) + "\n");
      }
      flush();
    } while (members.hasNext());
    write(ending());
  }

  /** What follows the last row under a heading. */
  String ending() {
    return "";
  }

  String heading(TextPage page, int[] widths) {
    return page.heading(widths);
  }

  String line(TextPage page, String[] row, int[] widths) {
    return page.line(row, widths);
  }
}
