package dev.spar.cli.print;

import dev.spar.api.Fields;
import dev.spar.api.Members;
import dev.spar.api.Rows;
import dev.spar.cli.io.CellText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A format for people: a row for each member. A lone string is printed as it is; null not at all.
 */
abstract class TablePrinter extends Printer {
  TablePrinter(OutputStream out) {
    super(out);
  }

  /**
   * @param fields the names of a table, which may have no record to give them
   * @param whole the {@link Members}, {@link Rows} or {@link Fields} that the members come from
   */
  abstract void printRows(
      List<String> fields, Iterator<? extends @Nullable Object> members, Object whole)
      throws IOException;

  @Override
  final void print(@Nullable Object value) throws IOException {
    if (value instanceof Members members) {
      printRows(members.fields(), members.iterator(), members);
    } else if (value instanceof Rows rows) {
      printRows(List.of(), rows, rows);
    } else if (value instanceof Fields record) {
      printRows(List.of(), List.of(record).iterator(), record);
    } else if (value instanceof String text) {
      printText(text);
    } else if (value != null) {
      printText(CellText.of(value, Integer.MAX_VALUE));
    }
  }

  void printText(String text) throws IOException {
    write(text.endsWith("\n") ? text : text + "\n");
  }

  static List<@Nullable Object> take(Iterator<? extends @Nullable Object> members, int most) {
    List<@Nullable Object> taken = new ArrayList<>();
    while (taken.size() < most && members.hasNext()) {
      taken.add(members.next());
    }
    return taken;
  }
}
