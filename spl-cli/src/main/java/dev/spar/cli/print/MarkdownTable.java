package dev.spar.cli.print;

import java.io.OutputStream;

/** Every row, as a GitHub table in which text stays text. */
final class MarkdownTable extends WholeTable {
  private static final String MARKUP = "\\|`*_[]<>&~$";

  MarkdownTable(OutputStream out) {
    super(out);
  }

  @Override
  String heading(TextPage page, int[] widths) {
    StringBuilder rule = new StringBuilder("|");
    for (int column = 0; column < widths.length; column++) {
      rule.append(page.isNumeric(column) ? " ---: |" : " --- |");
    }
    String[] titles = page.names().isEmpty() ? new String[] {"value"} : page.titles();
    return line(page, titles, widths) + "\n" + rule + "\n";
  }

  @Override
  String line(TextPage page, String[] row, int[] widths) {
    StringBuilder line = new StringBuilder("|");
    for (String cell : row) {
      line.append(' ');
      for (int i = 0; i < cell.length(); i++) {
        line.append(MARKUP.indexOf(cell.charAt(i)) < 0 ? "" : "\\").append(cell.charAt(i));
      }
      line.append(" |");
    }
    return line.toString();
  }
}
